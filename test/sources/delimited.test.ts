import { gzipSync } from "node:zlib";
import iconv from "iconv-lite";
import { describe, expect, test } from "vitest";
import { csv, failure, pluck } from "../support/project.js";
import { readCsv, readSource } from "../support/read-source.js";

const HEADER = "sku,maker,price,listed";
const LINES = [
  "007,Café Noël,1830.40,2025-11-21",
  "012,L’Œuf à 5 €,62.05,2025-12-04",
  "040,Björn & Søn,7.90,2026-01-30",
];
const CLEAN = csv(HEADER, ...LINES);
const columns = { sku: "text", maker: "text", price: "decimal", listed: "date" };
const ROWS = LINES.map((line) => Object.fromEntries(line.split(",").map((cell, at) => [HEADER.split(",")[at], cell])));
const quoteAll = (text, between = ",") => text.replace(/^.+$/gm, (line) => `"${line.replaceAll(",", `"${between}"`)}"`);

describe("a file reads as the clean one when saved with", () => {
  test.each(
    Object.entries({
      "a byte order mark": `\ufeff${CLEAN}`,
      "a byte order mark before a quote": `\ufeff${quoteAll(CLEAN)}`,
      "UTF-16 and tabs": Buffer.from(`\ufeff${CLEAN.replaceAll(",", "\t")}`, "utf16le"),
      "big-endian UTF-16": Buffer.from(`\ufeff${CLEAN}`, "utf16le").swap16(),
      gzip: gzipSync(CLEAN),
      "Windows line ends": CLEAN.replaceAll("\n", "\r\n"),
      "old Mac line ends": CLEAN.replaceAll("\n", "\r"),
      "doubled carriage returns": CLEAN.replaceAll("\n", "\r\r\n"),
      "mixed line ends": `${HEADER}\n${LINES[0]}\r\n${LINES[1]}\r${LINES[2]}`,
      "Ctrl-Z at the end": `${CLEAN}\x1a`,
      pipes: CLEAN.replaceAll(",", "|"),
      "semicolons and German values": CLEAN.replaceAll(",", ";")
        .replaceAll(".", ",")
        .replace(/(\d{4})-(..)-(..)/g, "$3.$2.$1"),
      "a sep= line": `sep=~\r\n${CLEAN.replaceAll(",", "~")}`,
      "a title": `Price list\n${CLEAN}`,
      "a title with a comma": `Price list, winter\n\n${CLEAN}`,
      "titles padded by a spreadsheet": `Price list,,,\nAs of:,2026-02-01,,\n,,,\n${CLEAN}`,
      "headings over groups of columns": `Product,,Offer,\n${CLEAN}`,
      "comments on top": `# prices; all "net"\n# v2\n${CLEAN}`,
      "blank lines on top": `\n \n${CLEAN}`,
      "blank rows": csv(HEADER, "", LINES[0], " \t", LINES[1], ",,,", '"","","",""', LINES[2], " , ,,"),
      "rows of separators": csv(HEADER, ...LINES, ",,,", " ,\u00a0,,"),
      "trailing separators": CLEAN.replaceAll("\n", ",,\n"),
      "a trailing separator on the header alone": csv(`${HEADER},`, ...LINES),
      "trailing separators on the rows alone": csv(HEADER, ...LINES.map((line) => `${line},`)),
      "spaces around cells": CLEAN.replaceAll(",", " \u00a0, ").replace("62.05", "\t62.05\t"),
      "spaces around quoted cells": quoteAll(CLEAN, " ,   "),
      "its header repeated": csv(HEADER, LINES[0], `\ufeff${HEADER}`, LINES[1], HEADER, LINES[2]),
    }),
  )("%s", async (_, content) => {
    // Optional columns give the search for the header no help.
    const { rows, placed } = await readCsv(content, {
      columns: { price: { type: "decimal", optional: true }, listed: { type: "date", optional: true } },
    });
    expect(rows).toEqual(ROWS);
    expect(pluck(placed, "_row")).toEqual([1, 2, 3]);
  });
});

describe("the header", () => {
  test.each([
    ["Stock, north\n\nsku,left\nA,4\nB,5\n", ["sku", "left"]],
    ["Stock report\nsku;left\nA;4\n", ["sku", "left"]],
    ["Sales by year\nshop,2024,2025\nA,4,5\n", ["2024", "2025", "shop"]],
    ["Staff\nname,town,team\nAnn,Ely,Ops\n", ["name", "town", "team"]],
    [",name\n0,Ann\n1,Bo\n", ["column_1", "name"]],
    ["id,,\n1,Ann,Ely\n2,Bo,Rye\n", ["id", "column_2", "column_3"]],
    ["name,town\n\nAnn,Ely\n\nBo,Rye\n", ["name", "town"]],
    ["id,Note,note,_row\n1,a,b,c\n", ["id", "Note", "note_2", "_row_2"]],
    ['"unit\nprice",sku\r\n4,A\r\n', ["unit price", "sku"]],
    ["0,1,2\n5,6,9\n", ["0", "1", "2"]],
    ["tags\nred;blue\ngreen;grey\n", ["tags"]],
    ["name;note\nAnn;a, b, c\nBo;d, e, f\n", ["name", "note"]],
  ])("of %j is %j", async (content, names) => {
    expect(Object.keys((await readCsv(content)).rows[0])).toEqual(names);
  });

  test("is not looked for further down when the rows are merely too long", async () => {
    const { message } = await failure(readCsv(csv("name,town", "Ann,Ely,UK", "Bo,Rye,UK")));
    expect(message).toMatch(/2 rows rejected.*line 2 has 3 cells for 2 columns/s);
  });

  test("is announced when titles were left out, unless headerRow says where it is", async () => {
    const content = `Price list\n\n${CLEAN}`;
    expect((await readCsv(content)).warnings).toMatchObject([{ code: "titleRows", samples: ["Price list"] }]);
    expect(await readCsv(content, { headerRow: 3 })).toMatchObject({ rows: ROWS, warnings: [] });
    expect((await failure(readCsv(content, { headerRow: 2 }))).message).toMatch(/line 2: headerRow/);
  });

  test("is asked for when the first row is data", async () => {
    expect((await failure(readCsv(csv(...LINES)))).message).toMatch(/looks like data.*headerRow: 0/);
    expect(pluck((await readCsv(csv(...LINES), { headerRow: 0 })).rows, "column_1")).toEqual(["007", "012", "040"]);
  });

  test("alone gives an empty table, and its absence an error", async () => {
    expect((await readCsv(HEADER, { columns })).figures).toMatchObject({ read: 0, rows: 0 });
    expect((await failure(readCsv("\n"))).message).toMatch(/a\.csv is empty/);
  });
});

describe("cells", () => {
  test.each([
    ["#4", "#4"],
    ["'s-Hertogenbosch", "'s-Hertogenbosch"],
    ["NULL", "NULL"],
    ['""', null],
    ['3" nail', '3" nail'],
    ['"3"" nail, zinc"', '3" nail, zinc'],
    ['"two\r\nlines"', "two\r\nlines"],
    ['"C:\\temp\\"', "C:\\temp\\"],
    ['"say \\"when\\", Bo"', 'say "when", Bo'],
    ['"Red" Barn', '"Red" Barn'],
    ['  "far"', "far"],
  ])("%j is %j, also after many plain rows", async (written, value) => {
    const { rows } = await readCsv(`id,note,end\n${"1,plain,x\n".repeat(3000)}2,${written},y\n`);
    expect([rows.length, rows.at(-1)]).toEqual([3001, { id: "2", note: value, end: "y" }]);
  });

  test("may be split by any delimiter that is named", async () => {
    expect((await readCsv("a~|~b\n1,2~|~3\n", { delimiter: "~|~" })).rows).toEqual([{ a: "1,2", b: "3" }]);
    expect((await readCsv("a\tb;c\n1\t2;3\n", { delimiter: "\\t" })).rows).toEqual([{ a: "1", "b;c": "2;3" }]);
  });

  test("that a short row lacks are null, with a warning", async () => {
    const { rows, warnings } = await readCsv(csv("id,name,town", "1,Ann,Ely", "2,Bo"));
    expect(rows[1]).toEqual({ id: "2", name: "Bo", town: null });
    expect(warnings).toMatchObject([{ code: "shortRows", samples: ["a.csv, line 3"] }]);
  });

  test("are trimmed in a very wide file too", async () => {
    const names = Array.from({ length: 600 }, (_, at) => `c${at}`);
    expect(
      Object.values((await readCsv(csv(names.join(), names.map((name) => ` a ${name} `).join()))).rows[0]),
    ).toEqual(names.map((name) => `a ${name}`));
  });

  test("may be longer than DuckDB's usual line", async () => {
    const long = "a line, é\n".repeat(300_000).trim();
    const { rows } = await readCsv(csv("id,text", "1,a", `2,"${long}"`, "3,c"));
    expect(pluck(rows, "text").map(({ length }) => length)).toEqual([1, long.length, 1]);
  });
});

describe("an unreadable row", () => {
  const content = csv(
    "id,part",
    '1,"hex\nnut"',
    "",
    "2,washer,steel",
    "3,pin",
    '4,"rivet',
    "5,clip",
    '6,"a" "b"',
    '7,"peg"',
  );

  test("fails the run with its line and text", async () => {
    const { code, message } = await failure(readCsv(content));
    expect(code).toBe("data");
    expect(message).toMatch(/a\.csv row 2: line 5 has 3 cells.*washer.*row 4: line 7 has a quote.*rivet/s);
  });

  test("is set aside alone, and every row keeps its number", async () => {
    const { placed, rejects, figures } = await readCsv(content, { maxRejects: 3 });
    expect(placed.map(({ id, _row }) => [id, _row])).toEqual([
      ["1", 1],
      ["3", 3],
      ["5", 5],
      ["7", 7],
    ]);
    expect(pluck(rejects, "_row")).toEqual([2, 4, 6]);
    expect(rejects[0].raw).toEqual({ id: "2", part: "washer", column_3: "steel" });
    expect(figures).toMatchObject({ read: 7, rows: 4, rejected: 3 });
  });
});

describe("below the table", () => {
  const table = ["shop,note,sales", "North,a,10.50", "South,b,4.25", "East,c,5.00"];
  const settings = { columns: { sales: "decimal" }, maxRejects: 5 };

  test.each([
    ["Total,,19.75"],
    ["GRAND TOTAL:,3,19.75"],
    [",Summe,19.75"],
    [",,19.75"],
    ["Total sales,,19.75"],
    ["Total,,19.75", "", "Exported on 3 May"],
    ["(3 rows)"],
    ["```"],
    ["All figures are before tax"],
  ])("%j is a reject, and is in no sum", async (...footer) => {
    const { rows, rejects, figures } = await readCsv(csv(...table, ...footer), settings);
    expect(rows).toHaveLength(3);
    expect(rejects).toHaveLength(footer.filter(Boolean).length);
    expect(rejects[0].reason).toMatch(/looks like a (totals row|note)/);
    expect(figures.totals.sales.read).toBe("19.75");
  });

  test.each(["Total,fuel,3.00", "Total Wines,,3.00", ",,3.00", "West End Road,,"])("%j is data", async (last) => {
    expect((await readCsv(csv(...table, last), settings)).rows).toHaveLength(4);
  });

  test("a subtotal is found between rows, and allRowsAreData: true keeps it", async () => {
    const content = csv(...table, "Subtotal,,19.75", ...Array(9).fill("West,d,1.00"));
    expect(pluck((await readCsv(content, settings)).rejects, "_row")).toEqual([4]);
    expect((await readCsv(content, { ...settings, allRowsAreData: true })).rows).toHaveLength(13);
  });
});

test("a row of units under the header is a reject", async () => {
  const { rows, rejects } = await readCsv(csv("part,weight,price", ",(kg),€", "nut,0.2,4"), { maxRejects: 1 });
  expect([rows.length, rejects[0].reason]).toEqual([1, expect.stringContaining("a row of units")]);
});

describe("an encoding", () => {
  test.each([
    ["windows-1252", CLEAN],
    ["shift_jis", csv("id,name", "1,株式会社さくら商事の東京本社", "2,有限会社みどり食品の大阪支店")],
    ["windows-1251", csv("id,name", "1,Общество с ограниченной ответственностью", "2,Закрытое акционерное общество")],
    ["utf-16le", CLEAN],
  ])("%s is suggested, and read once named", async (encoding, text) => {
    const bytes = iconv.encode(text, encoding);
    const { code, message } = await failure(readCsv(bytes));
    expect([code, message]).toEqual(["data", expect.stringContaining(`encoding: ${encoding}`)]);
    expect((await readCsv(bytes, { encoding })).rows).toEqual((await readCsv(text)).rows);
  });

  test("fault far down is named by its line", async () => {
    const bytes = Buffer.from(`id,name\n${"1,a fairly long plain name\n".repeat(90_000)}2,Zo\xeb\n`, "latin1");
    expect((await failure(readCsv(bytes))).message).toMatch(/line 90,002: the text is not UTF-8.*Zoë/);
  });

  test("that is named yields to a byte order mark, and must be known and fit", async () => {
    expect((await readCsv(`\ufeff${CLEAN}`, { encoding: "windows-1252" })).rows).toEqual(ROWS);
    expect((await failure(readCsv(CLEAN, { encoding: "ansi" }))).code).toBe("usage");
    expect((await failure(readCsv(CLEAN, { encoding: "windows-1252" }))).message).toMatch(/a\.csv is UTF-8/);
    expect((await failure(readCsv(Buffer.from("a,b\n1,\x81\n", "latin1"), { encoding: "shift_jis" }))).message).toMatch(
      /line 2/,
    );
  });
});

test.each([
  ["a workbook", Buffer.from("PK\x03\x04\x14\0\0\0"), /workbook/],
  ["a web page", "<!DOCTYPE html>\n<title>Sign in</title>\n", /not delimited text/],
  ["a cut-off gzip file", gzipSync(CLEAN.repeat(50)).subarray(0, 90), /cut-off gzip/],
  ["too many columns", `${Array.from({ length: 16_385 }, (_, at) => `c${at}`)}\n`, /limit for the number of columns/],
  ["an endless cell", `a,b\n1,"${"x".repeat(35 * 2 ** 20)}`, /line 2 is past the limit for a row/],
])("%s is refused with its cause", async (_, content, cause) => {
  expect(await failure(readCsv(content))).toMatchObject({ code: "data", message: expect.stringMatching(cause) });
});

test("a .tsv file of one column keeps its commas", async () => {
  const { rows } = await readSource({ file: "a.tsv" }, { "a.tsv": csv("name", "Ray, Ann", "Oak, Bo") });
  expect(pluck(rows, "name")).toEqual(["Ray, Ann", "Oak, Bo"]);
});
