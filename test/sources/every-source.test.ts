import { gzipSync } from "node:zlib";
import { DuckDBInstance } from "@duckdb/node-api";
import { describe, expect, test } from "vitest";
import { serve } from "../support/api.js";
import { hasPostgres, usePostgres } from "../support/postgres.js";
import { failure, makeProject, pluck } from "../support/project.js";
import { readSource } from "../support/read-source.js";
import { workbook } from "../support/workbook.js";

const server = usePostgres();

const objectsOf = ([names, ...rows]) => rows.map((row) => Object.fromEntries(names.map((name, at) => [name, row[at]])));
const jsonLines = (table) =>
  objectsOf(table)
    .map((row) => `${JSON.stringify(row)}\n`)
    .join("");
const delimited = (table, delimiter = ",") =>
  table
    .map((row) => `${row.map((cell) => (cell === null ? "" : `"${cell.replaceAll('"', '""')}"`)).join(delimiter)}\n`)
    .join("");

function queryOf([names, ...rows]) {
  const literal = (cell) => (cell === null ? "CAST(NULL AS text)" : `'${cell.replaceAll("'", "''")}'`);
  const values = [...rows, names].map((row) => `(${row.map(literal)})`);
  return `SELECT * FROM (VALUES ${values}) AS t(${names.map((name) => `"${name}"`)}) LIMIT ${rows.length}`;
}

const file = (name, contentOf) => async (table) => {
  const project = makeProject({ [name]: await contentOf(table) });
  return { file: project.path(name) };
};

/** Each turns a table of text, with its header first, into a source's settings. */
const SOURCES = {
  CSV: file("t.csv", delimited),
  "gzipped CSV": file("t.csv.gz", (table) => gzipSync(delimited(table))),
  TSV: file("t.tsv", (table) => delimited(table, "\t")),
  JSON: file("t.json", objectsOf),
  "JSON Lines": file("t.jsonl", jsonLines),
  "gzipped JSON Lines": file("t.jsonl.gz", (table) => gzipSync(jsonLines(table))),
  XLSX: file("t.xlsx", (table) => workbook({ Sheet1: table })),
  async Parquet(table) {
    const path = makeProject().path("t.parquet");
    const connection = await (await DuckDBInstance.create()).connect();
    await connection.run(`COPY (${queryOf(table)}) TO '${path}'`);
    connection.closeSync();
    return { file: path };
  },
  text: (table) => ({ text: delimited(table) }),
  rows: (table) => ({ rows: objectsOf(table) }),
  REST: async (table) => ({ http: { url: (await serve(() => ({ json: objectsOf(table) }))).url } }),
  ...(hasPostgres && {
    PostgreSQL: async (table) => ({ postgres: { url: (await server.schema()).url, query: queryOf(table) } }),
  }),
};

const TABLE = [
  ["Code", "Full Name", "count", "price", "due", "seen", "open"],
  ["007", 'Åsa "Bee" O\'Day, 李', "9007199254740993", "1.10", "2026-02-28", "2026-02-28T23:30:00.000001-02:00", "yes"],
  ["NULL", "two\nlines", "-4", "0.0000000000000000001", "31/01/2026", "2026-03-01 08:00", "FALSE"],
  ["1e3", null, null, null, null, null, null],
];
const COLUMNS = {
  code: "text",
  name: { from: "full name" },
  count: "integer",
  price: "decimal",
  due: "date",
  seen: "timestamptz",
  open: "boolean",
};

describe.each(Object.entries(SOURCES))("%s", (_, sourceOf) => {
  const read = async (table, settings) => readSource({ ...(await sourceOf(table)), ...settings });

  test("leaves undeclared text as it is, in order and with its lineage", async () => {
    const { rows, placed } = await read(TABLE);
    expect(rows).toEqual(objectsOf(TABLE));
    expect(placed.map(({ _source, _row }) => [_source, _row])).toEqual([
      ["a", 1],
      ["a", 2],
      ["a", 3],
    ]);
  });

  test("gives declared columns their names and exact values", async () => {
    expect((await read(TABLE, { columns: COLUMNS })).rows).toEqual(
      objectsOf([
        Object.keys(COLUMNS),
        [
          "007",
          TABLE[1][1],
          "9007199254740993",
          "1.1000000000000000000",
          "2026-02-28",
          "2026-03-01T01:30:00.000001Z",
          true,
        ],
        ["NULL", "two\nlines", -4, "0.0000000000000000001", "2026-01-31", "2026-03-01T08:00:00Z", false],
        ["1e3", null, null, null, null, null, null],
      ]),
    );
  });

  test("accounts for a row that is rejected and one that is filtered", async () => {
    const table = [
      ["id", "n"],
      ["a", "1"],
      ["b", "1.5"],
      ["c", "3"],
    ];
    const { placed, rejects, figures } = await read(table, {
      columns: { n: "integer" },
      where: "n > 1",
      maxRejects: 1,
    });
    expect(figures).toMatchObject({ read: 3, rows: 1, filtered: 1, rejected: 1 });
    expect([pluck(placed, "_row"), rejects]).toMatchObject([[3], [{ _row: 2, raw: { id: "b", n: "1.5" } }]]);
  });

  test("names a missing column, and has its declared ones without any row", async () => {
    expect((await failure(read(TABLE, { columns: { prize: "decimal" } }))).message).toContain(
      "prize (did you mean price?)",
    );
    const { rows } = await read(TABLE.slice(0, 1), { columns: COLUMNS, where: "price > 0" });
    expect(rows).toEqual([]);
  });
});
