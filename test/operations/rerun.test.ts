import { appendFileSync, rmSync, statSync, truncateSync, utimesSync, writeFileSync } from "node:fs";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import packageJson from "../../package.json" with { type: "json" };
import { LocalEngine } from "../../src/engines/duckdb/engine.js";
import { fileState, isSameFile, markSource } from "../../src/runner/rerun/file-marks.js";
import { isVolatileSql } from "../../src/runner/rerun/volatile-sql.js";
import { csv, makeProject, pluck } from "../support/project.js";
import { copying, copyProject, historyOf, parts } from "./support.js";

const reusedBy = async (running) => (await running).summary.reused;

test("an unchanged rerun builds nothing, and still has its ledger, its warnings and its place in history", async () => {
  const project = copyProject({}, { contract: { minRows: 99, severity: "warn" } });
  const { summary: first } = await project.run();
  const written = statSync(project.path("out.csv")).ino;
  project.save({ "parts.csv": parts(10) });
  const { summary } = await project.run();
  expect(summary).toMatchObject({
    run: 2,
    reused: 1,
    tasks: [],
    tables: { parts: { read: 10, rows: 10, contract: [{ passed: false }] } },
    warnings: [{ code: "minRows" }],
  });
  expect([summary.outputs, statSync(project.path("out.csv")).ino]).toEqual([
    [{ ...first.outputs[0], unchanged: true }],
    written,
  ]);
  expect(pluck(historyOf(project), "status")).toEqual(["succeeded", "succeeded"]);
  expect(await reusedBy(project.run({ fullRefresh: true }))).toBeUndefined();
});

describe("a rerun is never stale after", () => {
  test("new content of the same size and time", async () => {
    const project = copyProject();
    utimesSync(project.path("parts.csv"), 1e9, 1e9);
    await project.run();
    project.save({ "parts.csv": parts(10, "tarp") });
    utimesSync(project.path("parts.csv"), 1e9, 1e9);
    await project.run();
    expect(project.read("out.csv")).toBe(parts(10, "tarp"));
  });

  test.each([0, 60_000])("the same in a file too large to hash every time, last changed %i ms ago", async (age) => {
    const path = makeProject({ large: "" }).path("large");
    truncateSync(path, 33 * 2 ** 20);
    utimesSync(path, 1e9, 1e9);
    vi.spyOn(Date, "now").mockReturnValue(Date.now() + age);
    onTestFinished(() => void vi.restoreAllMocks());
    const before = await markSource(fileState(path));
    expect(isSameFile(before, await markSource(fileState(path), before))).toBe(true);
    await new Promise((tick) => setTimeout(tick, 20));
    writeFileSync(path, "x", { flag: "r+" });
    utimesSync(path, 1e9, 1e9);
    expect(isSameFile(before, await markSource(fileState(path), before))).toBe(false);
  });

  test("a file under a glob is added, renamed or removed", async () => {
    const project = copyProject(
      { outputs: [{ from: "parts", file: "out.jsonl", lineage: true }] },
      { file: "in/*.csv" },
    );
    const filesRead = () => project.run().then(() => pluck(project.readLines("out.jsonl"), "_file"));
    project.save({ "in/a.csv": parts(1) });
    await project.run();
    project.save({ "in/b.csv": parts(1) });
    expect(await filesRead()).toEqual(["in/a.csv", "in/b.csv"]);
    rmSync(project.path("in/a.csv"));
    expect(await filesRead()).toEqual(["in/b.csv"]);
  });

  test("a change of setting, variable, day or version", async () => {
    const project = copyProject({}, { add: { tag: "'${TAG} {date}'" } });
    const options = { env: { TAG: "a" }, date: "2031-01-01" };
    const { version } = packageJson;
    onTestFinished(() => void Object.assign(packageJson, { version }));
    const changes = [
      () => Object.assign(options, { env: { TAG: "b" } }),
      () => Object.assign(options, { date: "2031-01-02" }),
      () => Object.assign(packageJson, { version: "999.0.0" }),
      () => project.save({ "onefold.yaml": copying({}, { where: "id = '1'" }) }),
    ];
    await project.run(options);
    for (const change of changes) {
      expect(await reusedBy(project.run(options))).toBeDefined();
      change();
      expect(await reusedBy(project.run(options))).toBeUndefined();
    }
  });

  test("a source changed while it was read, and then changed back", async () => {
    const project = copyProject();
    await project.run({
      onTask: ({ name, status }) =>
        name === "parts" && status === "running" && project.save({ "parts.csv": parts(12) }),
    });
    project.save({ "parts.csv": parts(10) });
    await project.run();
    expect(project.read("out.csv")).toBe(parts(10));
  });

  test.each([
    [10, 1],
    [1500, undefined],
  ])("an output of %i rows is deleted or edited", async (size, reused) => {
    const project = copyProject();
    project.save({ "parts.csv": parts(size) });
    await project.run();
    rmSync(project.path("out.csv"));
    expect([await reusedBy(project.run()), project.read("out.csv")]).toEqual([reused, parts(size)]);
    appendFileSync(project.path("out.csv"), "stray,line\n");
    await project.run();
    expect(project.read("out.csv")).toBe(parts(size));
  });

  test("SQL reads a file of its own", async () => {
    const project = copyProject();
    const steps = { extra: { sql: `SELECT * FROM '${project.path("extra.csv")}'` } };
    project.save({
      "extra.csv": parts(1),
      "onefold.yaml": copying({ steps, outputs: [{ from: "extra", file: "out.csv" }] }),
    });
    await project.run();
    project.save({ "extra.csv": parts(2) });
    await project.run();
    expect(project.read("out.csv")).toBe(parts(2));
  });
});

test("outputs written from kept tables are the same as the first time, in every type", async () => {
  const columns = {
    n: "integer",
    d: "decimal",
    f: "float",
    b: "boolean",
    day: "date",
    at: "timestamp",
    tz: "timestamptz",
    j: "json",
  };
  const text = csv(
    "t,n,d,f,b,day,at,tz,j",
    '=x,9007199254740993,1.50,0.1,true,2031-01-02,2031-01-02 03:04:05.678,2031-01-02T03:04:05Z,"{""a"":[1]}"',
    "y,,,,,,,,",
  );
  const files = ["out.csv", "out.json", "out.jsonl"];
  const outputs = [
    ...files.map((file) => ({ from: "all", file, lineage: true })),
    { from: "all", rows: true },
    { from: "all.rejects", file: "rejects.csv" },
  ];
  const project = makeProject({
    "onefold.yaml": { timezone: "Asia/Tokyo", sources: { all: { text, columns } }, outputs },
  });
  const first = await project.run();
  const contents = [...files, "rejects.csv"].map(project.read);
  for (const file of [...files, "rejects.csv"]) rmSync(project.path(file));
  const second = await project.run();
  expect([second.summary.reused, second.rows, second.summary.outputs]).toEqual([1, first.rows, first.summary.outputs]);
  expect([...files, "rejects.csv"].map(project.read)).toEqual(contents);
});

describe("SQL that can give another result", () => {
  test.each([
    "born < current_date",
    "age (born)",
    "x USING SAMPLE 5",
    "FROM read_text(path)",
    'FROM "rates.parquet"',
    "ago(INTERVAL 1 DAY)",
  ])("includes %s", (sql) => expect(isVolatileSql(sql)).toBe(true));

  test("leaves out columns with such names", () => {
    expect(isVolatileSql("age + current_balance + read_count + length(uuid) + average(random)")).toBe(false);
  });

  test("includes every function that DuckDB itself calls unstable, directly or through a macro", async () => {
    const engine = await LocalEngine.open();
    onTestFinished(() => engine.close());
    const functions = await engine.query(
      "SELECT DISTINCT function_name AS name, stability, macro_definition AS body FROM duckdb_functions()",
    );
    const unstable = functions.filter(
      ({ stability, body }) => (stability ?? "CONSISTENT") !== "CONSISTENT" || isVolatileSql(body ?? ""),
    );
    expect(unstable.length).toBeGreaterThan(10);
    // These three are marked for their side effects, and always give the same result.
    expect([...new Set(pluck(unstable, "name"))].filter((name) => !isVolatileSql(`${name}()`)).sort()).toEqual([
      "error",
      "sleep_ms",
      "write_log",
    ]);
  });
});
