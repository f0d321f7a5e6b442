import { DuckDBInstance } from "@duckdb/node-api";
import { describe, expect, test } from "vitest";
import { csv, failure, makeProject, pluck } from "../support/project.js";
import { readSource } from "../support/read-source.js";

const places = (placed) => placed.map(({ _file, _row }) => `${_file}:${_row}`);

describe("paths and globs", () => {
  test("a path that exists is read as itself", async () => {
    const files = {
      "year=2026/stock[2].CSV": csv("id,year", "1,own"),
      "year=2026/stock2.CSV": csv("id,year", "1,other"),
    };
    expect((await readSource({ file: "year=2026/stock[2].CSV" }, files)).rows).toEqual([{ id: "1", year: "own" }]);
  });

  test("a glob gives its files in natural order, each once, without lock files and staged outputs", async () => {
    const content = csv("id,name", "1,a", "2,b");
    const files = Object.fromEntries(
      ["d10.csv", "d9.csv", "~$d9.csv", ".d9.csv.1f.tmp"].map((name) => [`in/${name}`, content]),
    );
    const { placed } = await readSource({ file: ["in/*", "in/d9.csv"] }, files);
    expect(places(placed)).toEqual(["in/d9.csv:1", "in/d9.csv:2", "in/d10.csv:1", "in/d10.csv:2"]);
  });

  test("a glob may be in a folder whose own name looks like one", async () => {
    const { placed } = await readSource(
      { file: "exports (old) [1]/*.csv" },
      { "exports (old) [1]/a.csv": csv("id,n", "1,a") },
    );
    expect(places(placed)).toEqual(["exports (old) [1]/a.csv:1"]);
  });

  test.each([
    ["gone.csv", "io", /gone\.csv does not exist/],
    ["in/*.tsv", "io", /No file matches in\/\*\.tsv/],
    ["in", "usage", /in is a folder/],
    ["in/a.dat", "usage", /format/],
  ])("%s is refused", async (file, code, cause) => {
    expect(await failure(readSource({ file }, { "in/a.dat": "id\n1\n" }))).toMatchObject({
      code,
      message: expect.stringMatching(cause),
    });
  });
});

describe("several files", () => {
  test("are stacked by column name whatever their dialect, with drift and empty files reported", async () => {
    const files = {
      "1.csv": csv("id,name", "1,a"),
      "2.csv": csv("NAME;id;town", "b;2;Ely"),
      "3.csv": "",
      "4.jsonl": '{"id":4,"name":"d"}\n',
    };
    const { rows, warnings } = await readSource({ file: "*.*", columns: { id: "integer" } }, files);
    expect(rows.map(Object.values)).toEqual([
      [1, "a", null],
      [2, "b", "Ely"],
      [4, "d", null],
    ]);
    expect(warnings.map(({ message }) => message).join()).toMatch(/3\.csv is empty.*town is missing from 1\.csv/);
  });

  test("share one reading of a column, large or small, and keep their own totals rows and numbers", async () => {
    const large = `id,day,sum\n${"a,2026-01-02,1.5\n".repeat(20_000)}`;
    const files = {
      "1.csv": large,
      "2.csv": csv("id,day,sum", "b,03/04/2026,2.25", "Total,,2.25"),
      "3.csv": csv("id,day,sum", "c,13/04/2026,3"),
      "4.csv": large,
    };
    const { placed, rejects } = await readSource(
      { file: "*.csv", maxRejects: 1, columns: { day: "date", sum: "decimal" }, where: "_row = 1" },
      files,
    );
    expect(places(placed)).toEqual(["1.csv:1", "2.csv:1", "3.csv:1", "4.csv:1"]);
    expect([pluck(placed, "day")[1], pluck(placed, "sum")]).toEqual(["2026-04-03", ["1.50", "2.25", "3.00", "1.50"]]);
    expect(places(rejects)).toEqual(["2.csv:2"]);
  });
});

describe("Parquet", () => {
  async function readParquet(queries, settings = {}) {
    const project = makeProject();
    const connection = await (await DuckDBInstance.create()).connect();
    for (const [at, query] of queries.entries())
      await connection.run(`COPY (${query}) TO '${project.path(`${at}.parquet`)}'`);
    connection.closeSync();
    return readSource({ file: "*.parquet", ...settings }, {}, { folder: project.folder });
  }

  test("keeps its types, flattens structs, and gives lists as JSON", async () => {
    const { rows } = await readParquet([
      `SELECT 7::TINYINT AS n, 0.1::FLOAT AS f, 1.50 AS d, TIMESTAMP_NS '2026-01-02 03:04:05.25' AS seen, TIME '08:30' AS opens,
        {name: 'Ann', home: {town: 'Ely'}} AS who, [{k: 1}] AS items, 'x' AS _row`,
    ]);
    expect(rows).toEqual([
      {
        n: 7,
        f: 0.1,
        d: "1.50",
        seen: "2026-01-02T03:04:05.25",
        opens: "08:30:00",
        who__name: "Ann",
        who__home__town: "Ely",
        items: [{ k: 1 }],
        _row_2: "x",
      },
    ]);
  });

  test("never drops nanoseconds unseen", async () => {
    const { rows, warnings } = await readParquet(["SELECT TIMESTAMP_NS '2026-01-02 03:04:05.000000999' AS seen"]);
    expect([rows[0].seen, warnings[0].code]).toEqual(["2026-01-02T03:04:05", "precision"]);
  });

  test("files number their own rows, and may drift", async () => {
    const two = "SELECT range AS n, 'x' AS file_index FROM range(2)";
    const { placed, warnings } = await readParquet([two, two, "SELECT 0.5 AS n, 'x' AS file_index"]);
    expect(places(placed)).toEqual(["0.parquet:1", "0.parquet:2", "1.parquet:1", "1.parquet:2", "2.parquet:1"]);
    expect(pluck(placed, "n")).toEqual(["0.0", "1.0", "0.0", "1.0", "0.5"]);
    expect(warnings[0].code).toBe("drift");
  });

  test("that is damaged is named", async () => {
    const { code, message } = await failure(
      readSource({ file: "a.parquet" }, { "a.parquet": "PAR1 and then nothing more" }),
    );
    expect([code, message]).toEqual(["data", expect.stringContaining("a.parquet cannot be read as Parquet")]);
  });
});
