import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { failure, makeProject, pluck } from "../support/project.js";
import { sheetXml } from "../support/workbook.js";

async function write(sql, settings = {}) {
  const project = makeProject();
  const pipeline = {
    ...settings,
    sources: { unused: { rows: [{ n: 1 }] } },
    steps: { t: { sql } },
    outputs: [{ from: "t", file: "t.xlsx" }],
  };
  const { summary } = await project.runObject(pipeline);
  const back = await project.runObject({
    sources: { t: { file: "t.xlsx", headerRow: 1 } },
    outputs: [{ from: "t", rows: true }],
  });
  const bytes = readFileSync(project.path("t.xlsx"));
  const xml = await sheetXml(bytes);
  const stored = [...xml.matchAll(/<v>(.*?)<\/v>/g)].map(([, value]) => Number(value));
  return { rows: back.rows.t, warnings: summary.warnings, stored, xml, bytes };
}

test("cells are typed, and come back as they went", async () => {
  const { rows, stored, warnings } = await write(
    `SELECT 123456789012345 AS n, 41.50 AS rent, CAST(0.25 AS DOUBLE) AS share, true AS paid, DATE '2026-03-01' AS due,
      TIMESTAMP '2026-03-01 18:00:00' AS seen, TIMESTAMPTZ '2026-03-01 15:00:00+09' AS sent, '007' AS plot, CAST(NULL AS DATE) AS gone`,
    { timezone: "Asia/Tokyo" },
  );
  expect(stored).toEqual([123456789012345, 41.5, 0.25, 1, 46082, 46082.75, 46082.25]);
  expect(Object.values(rows[0])).toEqual([
    "123456789012345",
    "41.50",
    "0.25",
    "true",
    "2026-03-01",
    "2026-03-01T18:00:00",
    "2026-03-01T06:00:00Z",
    "007",
    null,
  ]);
  expect(warnings).toEqual([]);
});

test("text stays text, whatever it holds", async () => {
  const values = ["=1+2", '<f>&amp;"', "a\r\nb\tc\u0001\uffff", "_x0041_x0042_ 🐝"];
  const list = values.map(
    (value, at) => `(${at}, ${[...value].map((mark) => `chr(${mark.codePointAt(0)})`).join(" || ")})`,
  );
  const { rows, xml } = await write(`SELECT v AS "<a&b>", n FROM (VALUES ${list}) x(n, v) ORDER BY n`);
  expect(pluck(rows, "<a&b>")).toEqual(values);
  expect(xml).not.toContain("<f>");
});

test("a column that a spreadsheet would change is written as text, and reported", async () => {
  const { rows, stored, warnings } = await write(
    "SELECT 9007199254740993 AS id, 0.1234567890123456 AS rate, DATE '1850-06-01' AS born, TIMESTAMP '2026-03-01 00:00:00.000001' AS seen, CAST('inf' AS DOUBLE) AS far",
  );
  expect(Object.values(rows[0])).toEqual([
    "9007199254740993",
    "0.1234567890123456",
    "1850-06-01",
    "2026-03-01T00:00:00.000001",
    "inf",
  ]);
  expect([stored, pluck(warnings, "code")]).toEqual([[], Array(5).fill("writtenAsText")]);
});

test("no rows leave the header, and the same rows give the same file", async () => {
  const [one, other] = [await write("SELECT 1 AS n WHERE false"), await write("SELECT 1 AS n WHERE false")];
  expect([one.rows, one.xml]).toEqual([[], expect.stringContaining(">n</t>")]);
  expect(one.bytes.equals(other.bytes)).toBe(true);
});

test.each([
  ["rows", "SELECT * FROM range(1048576)", /1,048,576 rows, and a sheet holds 1,048,575/],
  ["text", "SELECT repeat('🐝', 16384) AS hive", /hive has a value of 32,768 characters/],
])("more %s than fits is an error, not a cut", async (_, sql, message) => {
  expect(await failure(write(sql))).toMatchObject({ code: "data", message: expect.stringMatching(message) });
});
