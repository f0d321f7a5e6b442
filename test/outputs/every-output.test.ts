import { readdirSync, readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { DuckDBInstance } from "@duckdb/node-api";
import { parse } from "lossless-json";
import { describe, expect, test } from "vitest";
import { hasPostgres, usePostgres } from "../support/postgres.js";
import { csv, failure, makeProject, pluck } from "../support/project.js";
import { sheetXml } from "../support/workbook.js";

const server = usePostgres();

/** RFC 4180, with an empty cell as null unless it is quoted. */
function parseDelimited(text, delimiter) {
  const cell = new RegExp(`(?:"((?:[^"]|"")*)"|([^"\\r\\n${delimiter}]*))(${delimiter}|\\n)`, "gy");
  const lines = [[]];
  for (const [, quoted, bare, end] of text.matchAll(cell)) {
    lines.at(-1).push(quoted?.replaceAll('""', '"') ?? (bare || null));
    if (end === "\n") lines.push([]);
  }
  const [names, ...rows] = lines.slice(0, -1);
  return rows.map((row) => Object.fromEntries(names.map((name, at) => [name, row[at]])));
}

const parseJson = (text) => parse(text, null, (number) => number);

async function readParquet(path) {
  const instance = await DuckDBInstance.create();
  const connection = await instance.connect();
  await connection.run("SET TimeZone = 'UTC'");
  const sql = "SELECT to_json(t) FROM (SELECT COLUMNS(*)::VARCHAR FROM read_parquet($1)) AS t";
  const rows = (await connection.runAndReadAll(sql, [path])).getRows().map(([row]) => JSON.parse(row));
  connection.closeSync();
  instance.closeSync();
  return rows;
}

/** The stored values of a sheet whose strings are inline. */
async function readSheet(path) {
  const entities = { lt: "<", gt: ">", amp: "&", "#10": "\n", "#13": "\r" };
  const decode = (text) =>
    text.replace(/&(.+?);|_x(\w{4})_/g, (_, name, code) => entities[name] ?? String.fromCharCode(`0x${code}`));
  const cellsOf = (row) =>
    Array.from(row.matchAll(/<c r="([A-Z]+)([^>]*)>(?:<v>|<is><t[^>]*>)([^<]*)/g), ([, column, attributes, text]) => [
      column,
      attributes.includes('t="b"') ? text === "1" : decode(text),
    ]);
  const [header, ...rows] = (await sheetXml(readFileSync(path))).split("<row ").slice(1).map(cellsOf);
  const byColumn = rows.map((cells) => new Map(cells));
  return byColumn.map((cells) => Object.fromEntries(header.map(([column, name]) => [name, cells.get(column) ?? null])));
}

const file = (name, read) => async (project) => ({
  spec: { file: `out/${name}` },
  read: () => read(project.path(`out/${name}`)),
});
const textOf = (path) => readFileSync(path, "utf8");

/** Each gives an output's settings, and reads back its rows without the product's own readers. */
const OUTPUTS = {
  CSV: file("t.csv", (path) => parseDelimited(textOf(path), ",")),
  "gzipped CSV": file("t.csv.gz", (path) => parseDelimited(gunzipSync(readFileSync(path)).toString(), ",")),
  TSV: file("t.tsv", (path) => parseDelimited(textOf(path), "\t")),
  JSON: file("t.json", (path) => parseJson(textOf(path))),
  "JSON Lines": file("t.jsonl", (path) => textOf(path).split("\n").slice(0, -1).map(parseJson)),
  Parquet: file("t.parquet", readParquet),
  XLSX: file("t.xlsx", readSheet),
  rows: async () => ({ spec: { rows: true }, read: (result) => result.rows.t }),
  ...(hasPostgres && {
    async PostgreSQL() {
      const db = await server.schema();
      const read = async () => (await db.sql("SELECT to_json(t) FROM t")).map(([row]) => parseJson(row));
      return { spec: { postgres: { url: db.url, table: "t" } }, read };
    },
  }),
};

const asText = (value) => (value === null ? null : String(value));

describe.each(Object.entries(OUTPUTS))("%s", (_, open) => {
  async function setUp() {
    const project = makeProject();
    const { spec, read } = await open(project);
    let result = null;
    return {
      project,
      read: async () => read(result),
      async write(step, { settings, also = [], sources = { a: { text: csv("id", "1") } } } = {}) {
        const outputs = [{ from: "t", ...spec, ...settings }, ...also];
        result = await project.runObject({ timezone: "Asia/Tokyo", sources, steps: { t: step }, outputs });
        return read(result);
      },
    };
  }

  /** The SQL values as they read back from one column, with a null after them. */
  async function column(type, ...values) {
    const list = values.map((value) => `'${value.replaceAll("'", "''")}'`).join(", ");
    const rows = await (await setUp()).write({
      sql: `SELECT CAST(unnest([${list}, NULL]) AS ${type}) AS v, 'x' AS beside`,
    });
    expect(rows.at(-1)).toEqual({ v: null, beside: "x" });
    return pluck(rows.slice(0, -1), "v");
  }

  test("keeps text as it is, and empty text apart from null", async () => {
    const texts = [
      "",
      " padded ",
      "007",
      "null",
      'a,"b"\t;',
      "two\nlines\r\n",
      "a\r",
      "\\.",
      "\\N",
      "#1",
      "é中𝄞",
      "\u2028\u001b",
      "\uFEFFmark",
    ];
    expect(await column("VARCHAR", ...texts)).toEqual(texts);
  });

  test.each([
    ["BIGINT", "9223372036854775807", "-9007199254740993", "0"],
    ["DECIMAL(38, 10)", "1234567890123456789012345678.0123456789", "-0.0000000001", "1.5000000000"],
    ["DECIMAL(2, 2)", "0.05", "-0.05"],
    ["DATE", "2024-02-29", "0001-01-01", "9999-12-31"],
    ["BOOLEAN", "true", "false"],
  ])("keeps every %s", async (type, ...values) => {
    expect((await column(type, ...values)).map(asText)).toEqual(values);
  });

  test("keeps every float", async () => {
    const floats = [
      0.1 + 0.2,
      5e-324,
      -1.7976931348623157e308,
      Number.NaN,
      Number.POSITIVE_INFINITY,
      Number.NEGATIVE_INFINITY,
    ];
    const found = await column("DOUBLE", ...floats.map(String));
    expect(found.map((value) => Number(String(value).replace(/inf$/, "Infinity")))).toEqual(floats);
  });

  test("keeps microseconds, wall times and instants", async () => {
    const iso = (values) => values.map((value) => value.replace(" ", "T").replace(/\+00(:00)?$/, "Z"));
    const times = ["2026-03-04T23:59:59.000001", "1969-12-31T00:00:00", "infinity"];
    expect(iso(await column("TIMESTAMP", ...times))).toEqual(times);
    expect(
      iso(await column("TIMESTAMPTZ", "2026-03-04 08:00:00.5", "1969-12-31 23:59:59.999999Z", "-infinity")),
    ).toEqual(["2026-03-03T23:00:00.5Z", "1969-12-31T23:59:59.999999Z", "-infinity"]);
  });

  test("keeps JSON with every digit", async () => {
    const [value] = await column("JSON", '{"n": 12345678901234567890.1,\n "list": ["a\\nb", null]}');
    expect(typeof value === "string" ? parseJson(value) : value).toEqual({
      n: "12345678901234567890.1",
      list: ["a\nb", null],
    });
  });

  test("keeps awkward column names, in order", async () => {
    const names = ["select", 'a "b", c', "it's", "Größe %s", "a\\b", "__proto__x", "constructor"];
    const list = names.map((name) => `'v' AS "${name.replaceAll('"', '""')}"`);
    const [row] = await (await setUp()).write({ sql: `SELECT ${list.join(", ")}` });
    expect(Object.keys(row)).toEqual(names);
  });

  test("keeps the order of many rows, and replaces them with none", async () => {
    const output = await setUp();
    const rows = await output.write({ sql: "SELECT range AS n FROM range(130000) ORDER BY n DESC" });
    expect(rows).toHaveLength(130_000);
    expect(rows.findIndex(({ n }, at) => Number(n) !== 129_999 - at)).toBe(-1);
    expect(await output.write({ sql: "SELECT 1 AS n WHERE false" })).toEqual([]);
  });

  test("adds lineage only when asked", async () => {
    expect(await (await setUp()).write({ from: "a" })).toEqual([{ id: "1" }]);
    const [row] = await (await setUp()).write({ from: "a" }, { settings: { lineage: true } });
    expect([Object.keys(row), row._source, asText(row._row)]).toEqual([["id", "_source", "_file", "_row"], "a", "1"]);
  });

  test("stays as it was, with nothing left behind, when another output fails", async () => {
    const output = await setUp();
    output.project.save({ "out/blocker": "a file, where a folder is needed" });
    await output.write({ sql: "SELECT 'old' AS v" });
    const files = readdirSync(output.project.path("out"));
    await failure(output.write({ sql: "SELECT 'new' AS v" }, { also: [{ from: "t", file: "out/blocker/t.csv" }] }));
    expect(await output.read()).toEqual([{ v: "old" }]);
    expect(readdirSync(output.project.path("out"))).toEqual(files);
  });
});

describe("formulas", () => {
  const DANGEROUS = ["=1+1", "+cmd|' /C calc'!A0", "-2+SUM(A1)", "@SUM(A1)", "\t=1"];
  const HARMLESS = ["-12.5", "+44 20 7946 0000", "@handle", "-", "a=b"];
  const write = async (name, settings) => {
    const project = makeProject();
    const rows = [...DANGEROUS, ...HARMLESS].map((value) => ({ "=head": value }));
    const { summary } = await project.runObject({
      sources: { t: { rows } },
      outputs: [{ from: "t", file: name, ...settings }],
    });
    return { text: project.read(name), escaped: summary.outputs[0].escapedFormulas };
  };

  test.each([
    ["t.csv", ","],
    ["t.tsv", "\t"],
  ])("are escaped and counted in %s", async (name, delimiter) => {
    const { text, escaped } = await write(name);
    expect(pluck(parseDelimited(text, delimiter), "'=head")).toEqual([
      ...DANGEROUS.map((value) => `'${value}`),
      ...HARMLESS,
    ]);
    expect(escaped).toBe(DANGEROUS.length + 1);
  });

  test("are left alone on request", async () => {
    const { text } = await write("t.csv", { escapeFormulas: false });
    expect(pluck(parseDelimited(text, ","), "=head")).toEqual([...DANGEROUS, ...HARMLESS]);
  });
});
