import { afterEach, expect, test, vi } from "vitest";
import { LocalEngine } from "../../src/engines/duckdb/engine.js";
import { writeParquet } from "../../src/engines/duckdb/parquet.js";
import { SparkEngine } from "../../src/engines/spark/engine.js";
import { csv, failure } from "../support/project.js";
import { rowsOf, twinProjects } from "./both-engines.js";

afterEach(() => vi.restoreAllMocks());

const HEADER = "id,amount,day,note,padding";
const NOTES = ["plain", '"a, ""b"""', "  spaced\u00a0", '""', "Zoë 🙂", "\\", "#"];

/** 3,000 of these are enough for the cluster to read the file itself, in more than one piece. */
const lines = (count, from = 0) =>
  Array.from({ length: count }, (_, at) => {
    const id = from + at;
    return `${id},${id % 1000 === 7 ? "n/a" : `${id}.5`},${13 + (id % 15)}/01/2026,${NOTES[id % 7]},${"x".repeat(1500)}`;
  });

/** Runs a source on both engines, and tells whether the client had to stage it. */
async function readAlike(source, files, prepare = async () => {}) {
  const twins = twinProjects(
    { sources: { a: { ...source, drop: ["padding"], maxRejects: 20 } }, outputs: rowsOf("a", "a.rejects") },
    files,
  );
  for (const project of twins.projects) await prepare(project);
  const staging = vi.spyOn(SparkEngine.prototype, "fromLocal");
  const { tables } = await twins.runAlike();
  return { ...tables.a, isStaged: staging.mock.calls.length > 0 };
}

test("the cluster reads regular CSV files itself, with the same rows, row numbers and rejects", async () => {
  const files = {
    "in [1]/day 10.csv": csv(HEADER, ...lines(5, 3000)),
    "in [1]/day 9.csv": `\ufeff${[HEADER, ...lines(3000)].join("\r\n")}`,
  };
  const again = { price: { from: "amount", type: "decimal" }, due: { from: "day", type: "date" } };
  const columns = { id: "integer", amount: "decimal", day: "date", ...again };
  const source = { file: "in [1]/*.csv", columns };
  expect(await readAlike(source, files)).toMatchObject({ read: 3005, rejected: 3, isStaged: false });
});

test.each([
  ["a line break in a cell", '9,1,,"two\nlines",'],
  ["a blank row", ",,,,"],
  ["a second header", HEADER],
  ["a totals row", "Total,99,,,"],
])("a file with %s is left to the usual reader", async (_, line) => {
  const files = { "a.csv": csv(HEADER, ...lines(3000).toSpliced(2900, 0, line)) };
  expect(await readAlike({ file: "a.csv" }, files)).toMatchObject({ isStaged: true });
});

test("bytes that are not UTF-8 stop the run, however far into the file", async () => {
  const bytes = Buffer.concat([Buffer.from(csv(HEADER, ...lines(3000))), Buffer.from("1,2,,Zo\xeb,\n", "latin1")]);
  const { projects } = twinProjects({ sources: { a: { file: "a.csv" } } }, { "a.csv": bytes });
  expect((await failure(projects[1].run())).message).toMatch(/line 3,?002[\s\S]*encoding/);
});

test("the cluster reads Parquet itself", async () => {
  const query = `SELECT CAST(i AS INTEGER) AS id, CAST(i / 8 AS DECIMAL(9, 3)) AS "a.b", DATE '2026-01-01' + CAST(i AS INT) AS day,
    TIMESTAMP '2026-03-29 02:30:00' AS seen, TIMESTAMPTZ '2026-03-29 02:30:00Z' AS sent, to_json([i]) AS tags, i % 2 = 0 AS even,
    i || repeat('x', 700) AS padding FROM range(5000) AS t(i)`;
  const write = async (project) => {
    const local = await LocalEngine.open();
    for (const name of ["b.parquet", "a.parquet"])
      await writeParquet(local, query, project.path(name), ["COMPRESSION uncompressed", "ROW_GROUP_SIZE 2048"]);
    await local.close();
  };
  expect(await readAlike({ file: "*.parquet" }, {}, write)).toMatchObject({ read: 10_000, isStaged: false });
});
