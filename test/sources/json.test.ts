import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { JsonStream } from "../../src/sources/json/json-stream.js";
import { readDocument } from "../../src/sources/json/read-document.js";
import { readLines } from "../../src/sources/json/read-lines.js";
import { RecordStage } from "../../src/sources/json/record-stage.js";
import { csv, failure, makeProject, pluck } from "../support/project.js";

async function read(file, content, settings = {}) {
  const project = makeProject({ [file]: content });
  const { rows, summary } = await project.runObject({
    sources: { t: { file, ...settings } },
    outputs: [
      { from: "t", rows: true },
      { from: "t.rejects", rows: true },
      { from: "t", file: "out/t.jsonl" },
    ],
  });
  return { rows: rows.t, rejects: rows["t.rejects"], summary, text: project.read("out/t.jsonl") };
}

const PARTS = [
  { sku: "H-1", stock: 4, tags: [{ tag: "new" }] },
  { sku: "Ø-2", stock: 0, tags: [] },
];
const LINES = csv(...PARTS.map((part) => JSON.stringify(part)));
const INDENTED = PARTS.map((part) => JSON.stringify(part, null, 2)).join("\n");

describe("layouts", () => {
  test.each([
    ["an array", "a.json", PARTS],
    ["an array with tabs and CRLF", "a.json", JSON.stringify(PARTS, null, "\t").replaceAll("\n", "\r\n")],
    ["a byte order mark", "a.json", `\ufeff${JSON.stringify(PARTS)}`],
    ["gzip", "a.json.gz", gzipSync(JSON.stringify(PARTS))],
    ["a wrapper", "a.json", { request_id: "r", count: 2, errors: [], links: [{ rel: "self" }], result: { PARTS } }],
    ["lines", "a.jsonl", LINES],
    ["lines with blanks, CRLF and no last line end", "a.ndjson", `\n${LINES.trim().replace("\n", "\r\n  \r\n")}`],
    ["lines in a .json file", "a.json", LINES],
    ["an array in a .jsonl file", "a.jsonl", PARTS],
    ["indented objects in a .jsonl file", "a.jsonl", INDENTED],
  ])("%s", async (_, file, content) => {
    expect((await read(file, content)).rows).toEqual(PARTS);
  });

  test("a single object is one row", async () => {
    expect((await read("a.json", { id: 7, sizes: [1, 2], notes: [] })).rows).toEqual([
      { id: 7, sizes: [1, 2], notes: [] },
    ]);
  });

  test("records follows keys with dots, positions in arrays and every line", async () => {
    const document = { other: [{ x: 1 }], "v1.0": [null, { list: PARTS }] };
    expect((await read("a.json", document, { records: "v1.0.1.list" })).rows).toEqual(PARTS);
    const pages = csv(...PARTS.map((part) => JSON.stringify({ list: [part] })));
    expect((await read("a.jsonl", pages, { records: "list" })).rows).toEqual(PARTS);
  });

  test.each([
    ["two arrays", { parts: PARTS, bins: [{ bin: 1 }] }, /parts, bins.*records: parts/],
    ["a record with an array of its own", { order_id: 3, parts: PARTS }, /object itself.*parts/],
  ])("%s is not guessed at", async (_, document, message) => {
    expect(await failure(read("a.json", document))).toMatchObject({
      code: "data",
      message: expect.stringMatching(message),
    });
    expect((await read("a.json", document, { records: "." })).rows).toHaveLength(1);
  });

  test("a wrong records path is answered with the right one", async () => {
    const { message } = await failure(read("a.json", { data: { parts: PARTS } }, { records: "parts" }));
    expect(message).toMatch(/a\.json has no records at parts.*data\.parts/);
  });

  test("no records still give the declared columns", async () => {
    const { rows, summary } = await read("a.json", { parts: [], count: 0 }, { columns: { sku: "text" } });
    expect([rows, summary.tables.t.read]).toEqual([[], 0]);
  });

  test("no records and no declared columns give an empty output", async () => {
    expect(await read("a.json", [])).toMatchObject({ rows: [], text: "" });
  });

  test("files of a glob share their types, keep their own row numbers and report drift", async () => {
    const project = makeProject({ "1.jsonl": '{"n":null}\n{"n":1}', "2.jsonl": '{"n":2.5,"extra":true}' });
    const { rows, summary } = await project.runObject({
      sources: { t: { file: "*.jsonl" } },
      outputs: [{ from: "t", rows: true, lineage: true }],
    });
    expect(rows.t.map(({ n, _file, _row }) => [n, _file, _row])).toEqual([
      [null, "1.jsonl", 1],
      ["1.0", "1.jsonl", 2],
      ["2.5", "2.jsonl", 1],
    ]);
    expect(pluck(summary.warnings, "message")).toEqual([expect.stringMatching(/extra is missing from 1\.jsonl/)]);
  });
});

describe("columns", () => {
  test("come from all the records, and objects flatten", async () => {
    const records = [
      { id: 1, owner: null },
      { note: "", id: 2, owner: { name: "Io", home: { town: "Ayr" } } },
      { owner: {} },
    ];
    const { text } = await read("a.json", records);
    expect(text).toBe(
      csv(
        '{"id":1,"owner__name":null,"owner__home__town":null,"note":null}',
        '{"id":2,"owner__name":"Io","owner__home__town":"Ayr","note":""}',
        '{"id":null,"owner__name":null,"owner__home__town":null,"note":null}',
      ),
    );
  });

  test.each([
    ["64-bit integers", ["9007199254740993", "-9223372036854775807"], null],
    ["larger integers", ["9223372036854775808", "1"], null],
    ["long decimals", ["0.1234567890123456789012", "7.1000000000000000000000"], null],
    ["exponents", ["1.5e3", "25E-3"], ["1500.000", "0.025"]],
    ["more than 38 digits", ["1e300", "0.10"], ['"1e300"', '"0.10"']],
    ["numbers among strings", ["1.10", '"n/a"', "true"], ['"1.10"', '"n/a"', '"true"']],
    ["booleans", ["true", "null", "false"], null],
    ["digits in strings", ['"007"', '"1.50"'], null],
    ["arrays", ['[ 1.10, {"a b": "\\" ]"} ]', '"x"', "2"], ['[1.10,{"a b":"\\" ]"}]', '"x"', "2"]],
  ])("keep %s", async (_, tokens, expected) => {
    const lines = (values) => csv(...values.map((value) => `{"v":${value}}`));
    expect((await read("a.jsonl", lines(tokens))).text).toBe(lines(expected ?? tokens));
  });

  test("numbers declared as text stay as written", async () => {
    const { rows } = await read("a.json", '[{"v":1.1},{"v":1.10},{"v":2}]', { columns: { v: "text" } });
    expect(pluck(rows, "v")).toEqual(["1.1", "1.10", "2"]);
  });

  test.each([
    ["keeps", { n: 7 }, "7"],
    ["has a date that is not ISO in", { n: 7, on: "25.12.2026" }, "7"],
    ["changes", { n: 0.5, late: true }, "0.5"],
  ])("a large file whose last record %s its columns is whole and in order", async (_, last, value) => {
    const pad = "x".repeat(1000);
    const lines = Array.from({ length: 36_000 }, (_, n) => `{"n":${n + 1},"on":"2026-03-01","pad":"${pad}"}\n`).join(
      "",
    );
    const { rows } = await makeProject({ "a.jsonl": lines + JSON.stringify(last) }).runObject({
      sources: {
        t: { file: "a.jsonl", columns: { on: "date" }, select: { n: "CAST(n AS VARCHAR)", placed: "n = _row" } },
      },
      outputs: [{ from: "t", rows: true }],
    });
    expect(rows.t.pop().n).toBe(value);
    expect([rows.t.length, rows.t.every(({ n, placed }, at) => placed && Number(n) === at + 1)]).toEqual([
      36_000,
      true,
    ]);
  });

  test("declared dates read the same whether or not all of them are ISO", async () => {
    const columns = { on: "date", at: "timestamptz" };
    const iso = { on: "2026-03-01", at: "2026-03-01T01:00:00.5+02:00" };
    const expected = { on: "2026-03-01", at: "2026-02-28T23:00:00.5Z" };
    expect((await read("a.json", [iso], { columns })).rows).toEqual([expected]);
    const { rows, rejects } = await read("a.json", [iso, { on: "" }, { at: "2026-02-30T01:00:00Z" }], {
      columns,
      maxRejects: 1,
    });
    expect([rows, pluck(rejects, "_row")]).toEqual([[expected, { on: null, at: null }], [3]]);
  });

  test("keys that collide lose nothing, whatever their order", async () => {
    const one = '{"a":{"b":1},"a__b":2,"Name":"x","name":"y","k":3,"k":4,"_row":5,"":6}';
    const other = '{"a__b":2,"a":{"b":1},"name":"y","Name":"x","k":3,"k":4,"_row":5,"":6}';
    const row = { a__b: 2, a__b_2: 1, name: "y", Name_2: "x", k: 3, k_2: 4, _row_2: 5, column_8: 6 };
    expect((await read("a.jsonl", one)).rows).toEqual([row]);
    expect((await read("a.jsonl", other)).rows).toEqual([row]);
  });

  test("spellings of a key that never meet in one record are one column", async () => {
    const { rows } = await read("a.jsonl", csv('{"email":"a"}', '{"Email ":"b"}', '{"\\u0065mail":"c"}'));
    expect(rows).toEqual([{ email: "a" }, { email: "b" }, { email: "c" }]);
  });

  test("any strings and arrays come back as JSON.parse reads them", async () => {
    const text = fc.string({
      unit: fc.oneof(fc.constantFrom(..."\"\\\t\n\r\0 ,'{}"), fc.string({ unit: "binary", maxLength: 1 })),
    });
    const record = fc.record({
      text,
      list: fc.array(fc.oneof(text, fc.integer(), fc.record({ text }, { noNullPrototype: true }))),
    });
    const records = fc.sample(record, { numRuns: 500, seed: 11 });
    const ascii = JSON.stringify(records).replace(
      /[^ -~]/g,
      (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`,
    );
    for (const content of [records, ascii]) expect((await read("a.json", content)).rows).toEqual(records);
  });
});

describe("bad input", () => {
  test("a bad line is a reject that adds no column and changes no type", async () => {
    const lines = csv('{"n":1}', "", '{"n":"x","stray":1,}', "42", '{"n":2} {"n":3}', '{"n":4}', '{"n":5');
    expect((await failure(read("a.jsonl", lines))).message).toMatch(/a\.jsonl row 2: line 3 is not valid JSON/);
    const { rows, rejects, summary } = await read("a.jsonl", lines, { maxRejects: 4 });
    expect(rows).toEqual([{ n: 1 }, { n: 4 }]);
    expect(pluck(rejects, "_row")).toEqual([2, 3, 4, 6]);
    expect(rejects[3]).toMatchObject({
      reason: expect.stringContaining("line 7 is cut short"),
      raw: { line: '{"n":5' },
    });
    expect(summary.tables.t).toMatchObject({ read: 6, rows: 2, rejected: 4 });
  });

  test("an item that is not an object is a reject", async () => {
    const { rows, rejects } = await read("a.json", [{ n: 1 }, null, [2]], { maxRejects: 2 });
    expect([rows, pluck(rejects, "raw")]).toEqual([[{ n: 1 }], [{ item: "null" }, { item: "[2]" }]]);
  });

  test.each([
    ['[\n{"n":1},\n]', /line 3 is not valid JSON: expected a value.*found `\]`/],
    ['[\n{"n":NaN}]', /line 2 .*found `NaN/],
    ["[{'n':1}]", /double quotes/],
    ['[{"n":007}]', /found `07/],
    ['[{"n":"\\ud83d"}]', /surrogate/],
    ['[{"n":1},{"n":', /cut short/],
    ['[{"n":1}', /cut short/],
    ["<html>", /found `<html>`/],
    [" \n", /is empty/],
  ])("%j is refused with its cause", async (content, message) => {
    expect(await failure(read("a.json", content))).toMatchObject({
      code: "data",
      message: expect.stringMatching(message),
    });
  });

  test.each([
    ["nested objects", () => `${'{"a":'.repeat(50_000)}1${"}".repeat(50_000)}`, /JSON nesting, which is 100/],
    ["nested arrays", () => `{"a":${"[".repeat(50_000)}`, /JSON nesting, which is 100/],
    ["keys", () => Array.from({ length: 20_000 }, (_, n) => `{"k${n}":1}`).join("\n"), /number of columns/],
  ])("there is a limit on %s", async (_, content, message) => {
    for (const file of ["a.json", "a.jsonl"]) expect((await failure(read(file, content()))).message).toMatch(message);
  });

  test("there is a limit on a record's size", async () => {
    const { message } = await failure(read("a.jsonl", `{"a":1}\n{"a":"${"x".repeat(2 ** 25)}"}`));
    expect(message).toMatch(/line 2 .*32 MiB/);
  });

  test("a long cell within the limit is read", async () => {
    const long = "é".repeat(1_100_000);
    expect((await read("a.jsonl", csv(JSON.stringify({ long })))).rows[0].long === long).toBe(true);
  });
});

describe("the scanner", () => {
  async function staged(text, size, how) {
    const bytes = Buffer.from(text);
    const pieces = () =>
      Array.from({ length: Math.ceil(bytes.length / size) }, (_, n) => bytes.subarray(n * size, (n + 1) * size));
    const stage = new RecordStage("unused");
    if (how === "lines") await JsonStream.over(pieces(), stage.scanner, "t", (stream) => readLines(stream, stage));
    else await readDocument({ name: "t", open: pieces }, stage);
    return [stage.lines, stage.rejectLines].map(({ bytes, used }) => bytes.toString("utf8", 0, used));
  }
  const records = fc.array(fc.dictionary(fc.string({ maxLength: 2 }), fc.jsonValue({ maxDepth: 2 })), { maxLength: 4 });

  test("gives the same wherever the text is cut into pieces", async () => {
    const property = fc.asyncProperty(records, fc.integer({ min: 1, max: 9 }), async (list, size) => {
      const document = JSON.stringify({ before: [1, { a: 2 }], list, after: 12345 }, null, 1);
      const lines = csv(...list.map((record) => JSON.stringify(record)));
      const whole = await staged(lines, 1e6, "lines");
      expect(await staged(lines, size, "lines")).toEqual(whole);
      expect(await staged(document, size, "document")).toEqual(whole);
    });
    await fc.assert(property, { seed: 5, numRuns: 150 });
  });

  test("accepts a damaged line exactly when JSON.parse does", async () => {
    const damage = fc.tuple(fc.nat(), fc.nat(1), fc.constantFrom("", ...'"\\,:{}[]0-.e tnu\t'));
    const property = fc.asyncProperty(fc.jsonValue({ maxDepth: 2 }), damage, async (value, [place, cut, added]) => {
      const sound = JSON.stringify({ value });
      const at = 1 + (place % (sound.length - 1));
      const line = sound.slice(0, at) + added + sound.slice(at + cut);
      const isValid = await (async () => JSON.parse(line))().then(Boolean, () => false);
      expect((await staged(line, 7, "lines"))[1] === "").toBe(isValid);
    });
    await fc.assert(property, { seed: 6, numRuns: 1500 });
  });
});
