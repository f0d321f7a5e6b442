import { createHash } from "node:crypto";
import { describe, expect, test } from "vitest";
import { csv, failure, makeProject, pluck } from "../support/project.js";
import { readCsv, readSource } from "../support/read-source.js";
import { workbook, workbookParts, zip } from "../support/workbook.js";

const readBook = async (book, settings = {}) => readSource({ file: "a.xlsx", ...settings }, { "a.xlsx": await book });
const readSheet = (rows, settings, options) => readBook(workbook({ Sheet1: rows }, options), settings);

async function readCells(cells, options = {}) {
  const { rows } = await readSheet([["id", "v"], ...cells.map((cell, at) => [`r${at}`, cell])], {}, options);
  return pluck(rows, "v");
}

const HEADER = ["plot", "grower", "rent", "due"];
const ROWS = [
  [{ v: 7, format: "000" }, 'Åsa "Bee" Lind, jr', { v: 41.5, format: "#,##0.00" }, { v: 46082, format: 14 }],
  [
    { v: 12, format: "000" },
    " 田中 ",
    { v: "1200.0999999999999", format: '"£"0.00' },
    { v: 46113, format: "d mmm yy" },
  ],
];
const CLEAN = csv("plot,grower,rent,due", '007,"Åsa ""Bee"" Lind, jr",41.50,2026-03-01', "012,田中,1200.10,2026-04-01");

describe("a sheet reads like a clean CSV", () => {
  test.each([
    ["as it is", [HEADER, ...ROWS]],
    ["under a title", [["Allotment rents"], [], HEADER, ...ROWS]],
    ["with empty rows", [HEADER, [], ROWS[0], [" ", ""], ROWS[1], [{ xml: "", format: 14 }]]],
    ["away from A1", [[], ...[HEADER, ...ROWS].map((row) => [null, null, ...row])]],
  ])("%s", async (_, rows) => {
    for (const settings of [{}, { columns: { rent: "decimal", due: "date" } }]) {
      expect((await readSheet(rows, settings)).rows).toEqual((await readCsv(CLEAN, settings)).rows);
    }
  });

  test("headerRow is the sheet's own row number", async () => {
    expect((await readSheet([["a", "b", "c", "d"], [], HEADER, ...ROWS], { headerRow: 3 })).rows).toEqual(
      (await readCsv(CLEAN)).rows,
    );
  });

  test("a totals row is a reject", async () => {
    const total = ["Total", null, { xml: "<f>SUM(C2:C3)</f><v>1241.6</v>" }];
    const { rows, rejects } = await readSheet([HEADER, ...ROWS, total], { maxRejects: 1 });
    expect([rows.length, rejects[0].reason]).toEqual([2, expect.stringContaining("totals row")]);
  });

  test("blank and repeated names are made fit, and empty last cells draw no warning", async () => {
    const { rows, warnings } = await readSheet([["id", null, "ID"], ["a", "b", "c"], ["d"]]);
    expect(Object.keys(rows[1])).toEqual(["id", "column_2", "ID_2"]);
    expect(warnings).toEqual([]);
  });

  test("a cell far down, outside the first rows' columns, is not lost", async () => {
    const rows = [[null, "id", "n"], ...Array.from({ length: 500 }, (_, n) => [null, `r${n}`, n]), ["late", "last", 1]];
    expect((await readSheet(rows)).rows.at(-1)).toEqual({ column_1: "late", id: "last", n: "1" });
  });

  test("with prefixed elements and no cell references", async () => {
    const row = (...texts) =>
      `<x:row>${texts.map((text) => `<x:c t="inlineStr"><x:is><x:t>${text}</x:t></x:is></x:c>`).join("\n")}</x:row>`;
    const sheet = `\ufeff<?xml version="1.0"?>\r\n<x:worksheet xmlns:x="x"><x:sheetData>${row("a", "b")}${row("", "y")}</x:sheetData></x:worksheet>`;
    expect((await readBook(zip({ ...workbookParts({ S: [] }), "xl/sheet0.xml": sheet }))).rows).toEqual([
      { a: null, b: "y" },
    ]);
  });
});

describe("cells", () => {
  const expectCells = async (pairs, options) =>
    expect(
      await readCells(
        pairs.map(([cell]) => cell),
        options,
      ),
    ).toEqual(pairs.map(([, text]) => text));

  test("numbers are what was typed, never what is shown", () =>
    expectCells([
      [{ v: "0.30000000000000004" }, "0.3"],
      [{ v: "51.50735093847261" }, "51.50735093847261"],
      [{ v: "1.2345678901E+12" }, "1234567890100"],
      [{ v: "9007199254740993" }, "9007199254740993"],
      [{ v: "-2.5E-8" }, "-0.000000025"],
      [{ v: "6.02E+23" }, "602000000000000000000000"],
      [{ v: 7.26458, format: "0.0" }, "7.26458"],
      [{ v: 0.2, format: 9 }, "0.20"],
      [{ v: -5, format: "#,##0;(#,##0)" }, "-5"],
      [{ v: 2134, format: "00000\\-0000" }, "00000-2134"],
      [{ v: 42, format: '"INV-"0000' }, "INV-0042"],
      [{ v: 3, format: '0" days"' }, "3"],
    ]));

  test("dates and times are ISO", async () => {
    await expectCells([
      [{ v: 46082.5, format: 14 }, "2026-03-01T12:00:00"],
      [{ v: 46082, format: 22 }, "2026-03-01T00:00:00"],
      [{ v: "46082.999999999993", format: "yyyy-mm-dd hh:mm" }, "2026-03-02T00:00:00"],
      [{ v: 46082, format: 31 }, "2026-03-01"],
      [{ v: 59, format: 14 }, "1900-02-28"],
      [{ v: 61, format: 14 }, "1900-03-01"],
      [{ v: 0.75, format: "h:mm AM/PM" }, "18:00:00"],
      [{ v: 1.5, format: "[h]:mm" }, "36:00:00"],
      [{ v: "2026-03-01T00:00:00Z", t: "d", format: 14 }, "2026-03-01"],
      [{ v: 20260301, format: 14 }, "20260301"],
    ]);
    await expectCells([[{ v: 44620, format: 14 }, "2026-03-01"]], { from1904: true });
  });

  test("text keeps every character", () =>
    expectCells([
      ["007", "007"],
      ["one_x000D_\ntwo _x005F_x0041_", "one\r\ntwo _x0041_"],
      [
        { t: "inlineStr", xml: "<is><r><t>&#128029;</t></r><r><t> &amp;lt;</t></r><rPh><t>ハチ</t></rPh></is>" },
        "🐝 &lt;",
      ],
      [{ t: "str", xml: "<f>A1</f><v>made</v>" }, "made"],
      [{ t: "b", v: 1 }, "true"],
    ]));

  test("a number beside decimal commas is not read as thousands", async () => {
    const rows = [
      ["id", "kg"],
      ["a", 1.234],
      ["b", "2,5"],
      ["c", "3,5"],
    ];
    const { rows: kept, rejects } = await readSheet(rows, { columns: { kg: "decimal" }, maxRejects: 1 });
    expect([pluck(kept, "id"), pluck(rejects, "_row")]).toEqual([["b", "c"], [1]]);
  });

  const FAULTS = [
    ["id", "n"],
    ["a", 1],
    ["b", { t: "e", v: "#N/A" }],
    ["c", { xml: "<f>B2*2</f><v/>" }],
    ["d", { v: "4.11122223333444E+15" }],
    ["e", 5],
  ];

  test("errors, uncalculated formulas and numbers that lost digits are rejects", async () => {
    const { placed, rejects, figures } = await readSheet(FAULTS, { columns: { n: "integer" }, maxRejects: 3 });
    expect(pluck(placed, "_row")).toEqual([1, 5]);
    expect(pluck(rejects, "reason").join("\n")).toMatch(
      /#N\/A" in cell B3 is an error.*\n.*B4 is a formula.*\n.*B5 has lost digits/,
    );
    expect(rejects[0].raw).toEqual({ id: "b", n: "#N/A" });
    expect(figures).toMatchObject({ read: 5, rows: 2, rejected: 3 });
  });

  test("unless the column's declaration allows for them", async () => {
    const { rows } = await readSheet(FAULTS, { columns: { n: { type: "float", nulls: ["#N/A"] } }, maxRejects: 1 });
    expect(pluck(rows, "n")).toEqual([1, null, 4111222233334440, 5]);
  });
});

describe("the sheet", () => {
  const table = (name) => [
    ["id", name],
    ["a", name],
  ];
  const BOOK = { Cover: [["Rents"], ["Draft"]], Old: table("old"), North: table("north"), "S & E": table("south") };
  const chosen = async (settings, hidden) =>
    Object.keys((await readBook(workbook(BOOK, { hidden }), settings)).rows[0])[1];

  test("is chosen by name, by position, by declared columns, or as the only visible table", async () => {
    expect(await chosen({ sheet: "s & e" })).toBe("south");
    expect(await chosen({ sheet: 2 }, ["Old"])).toBe("north");
    expect(await chosen({ columns: { north: "text" } })).toBe("north");
    expect(await chosen({}, ["Old", "North"])).toBe("south");
  });

  test("is chosen on the command line, as a JSON file's records are", async () => {
    const json = { old: [{ id: "z" }], list: [{ id: "a", n: 1 }] };
    const project = makeProject({ "a.xlsx": await workbook(BOOK), "b.json": json });
    const { stdout } = await project.cli("join a.xlsx b.json --key id --sheet 3 --records list".split(" "));
    expect(stdout).toBe(csv("id,north,n", "a,north,1"));
  });

  test("is never guessed at", async () => {
    expect((await failure(chosen({}, ["Old"]))).message).toMatch(/several sheets with data: North, S & E\. Choose/);
    expect((await failure(chosen({ sheet: "Nort" }))).message).toMatch(/Did you mean North/);
  });
});

describe("a file that cannot be read names its cause", () => {
  const parts = workbookParts({ S: [["id"], [1234]] });
  const withSheet = (xml) => zip({ ...parts, "xl/sheet0.xml": xml });
  const tampered = async (change) => {
    const bytes = await zip(parts, { compress: false });
    change(bytes);
    return bytes;
  };
  test.each([
    ["CSV under another name", () => CLEAN, /format: csv/],
    ["a password", () => Buffer.from("d0cf11e0a1b11ae1", "hex"), /password/],
    ["a cut-off download", async () => (await zip(parts)).subarray(0, 400), /cut-off/],
    ["another kind of zip", () => zip({ "content.xml": "<a/>" }), /not an \.xlsx workbook/],
    ["a changed byte", () => tampered((bytes) => bytes.write("9", bytes.indexOf("1234"))), /checksum/],
    ["broken XML", () => withSheet("<worksheet><sheetData><row>"), /damaged/],
    ["an empty sheet", () => withSheet("<worksheet><sheetData/></worksheet>"), /empty/],
    [
      "a row past the last",
      () => withSheet('<worksheet><sheetData><row r="9999999999"/></sheetData></worksheet>'),
      /past the last row/,
    ],
    ["a huge cell", () => workbook({ S: [["x".repeat(2 ** 22)]] }), /limit for a workbook's cell/],
    [
      "a huge part",
      async () => {
        const bytes = await zip(parts);
        // The unpacked size stands 22 bytes before the name in the zip's directory.
        bytes.writeUInt32LE(0xf0000000, bytes.lastIndexOf("xl/sheet0.xml") - 22);
        return bytes;
      },
      /limit for an unpacked workbook/,
    ],
  ])("%s", async (_, content, message) => {
    expect(await failure(readBook(content()))).toMatchObject({ code: "data", message: expect.stringMatching(message) });
  });
});

test("a glance at a long sheet ends cleanly, with reads of the file still waiting", async () => {
  const noise = (n) => ({ t: "str", v: createHash("sha256").update(String(n)).digest("hex") });
  const long = [["id", "code"], ...Array.from({ length: 3000 }, (_, n) => [n, noise(n)])];
  const { rows } = await readBook(workbook({ Plots: long, Notes: [["Made by the rent system"]] }));
  expect(rows).toHaveLength(3000);
});
