import { describe, expect, test } from "vitest";
import { csv, failure, makeProject, pluck } from "../support/project.js";
import { readColumn, readCsv, readSource } from "../support/read-source.js";

const no = (cause) => ({ reason: expect.stringMatching(cause) });

/** Reads the keys as one column, and expects the values. */
async function expectColumn(declaration, cases, settings) {
  const texts = Object.keys(cases);
  const values = await readColumn(declaration, texts, settings);
  expect(Object.fromEntries(texts.map((text, at) => [text, values[at]]))).toEqual(cases);
}

const doubt = async (declaration, texts, settings) => (await failure(readColumn(declaration, texts, settings))).message;

describe("numbers", () => {
  test("with a decimal point", () =>
    expectColumn("decimal", {
      "7": "7.000",
      "+0.125": "0.125",
      ".5": "0.500",
      "5.": "5.000",
      "1,234": "1234.000",
      "1,234,567.8": "1234567.800",
      "12,34,567.8": "1234567.800",
      "1 234.5": "1234.500",
      "1'234.5": "1234.500",
      "$1,200.50": "1200.500",
      "-$3": "-3.000",
      "$-3": "-3.000",
      "($4.10)": "-4.100",
      "$ (4.10)": "-4.100",
      "4.10-": "-4.100",
      "−2": "-2.000",
      "USD 9": "9.000",
      "R$ 9": "9.000",
      "9E$": no(/not a number/),
      "Fr. 12.5": "12.500",
      "Rs.40": "40.000",
      "$.75": "0.750",
      "$ -": "0.000",
      "1.5e-2": "0.015",
      "2E3": "2000.000",
      "": null,
      "1,23.4": no(/not a number/),
      "EMP-001": no(/not a number/),
      "--1": no(/not a number/),
      "(5": no(/not a number/),
      "1_000": no(/not a number/),
      "12%": no(/percentage/),
      "N/A": no(/nulls/),
      "1.23457E+12": no(/lost digits/),
    }));

  test("with a decimal comma", () =>
    expectColumn("decimal", {
      "0,5": "0.50",
      "1.234": "1234.00",
      "1.234.567,89": "1234567.89",
      "1\u202f234,5 €": "1234.50",
      "-7,25 kr.": "-7.25",
    }));

  test("take one reading, that of most values", () =>
    expectColumn("decimal", { "1.5": "1.5", "2.5": "2.5", "3,5": no(/decimal mark/) }));

  test("are never rounded", async () => {
    await expectColumn("integer", {
      "007": 7,
      "3.00": 3,
      "1e3": 1000,
      "12,000.0": 12000,
      "9007199254740993": "9007199254740993",
      "2.5": no(/whole number/),
      "1e-1": no(/whole number/),
      "0x1F": no(/whole number/),
      "9223372036854775808": no(/too large/),
    });
    await expectColumn(
      { type: "decimal", scale: 2 },
      { "1.5": "1.50", "2.2500": "2.25", "0.125": no(/never rounded/) },
    );
    await expectColumn("decimal", { "0.1234567890123456789012": "0.1234567890123456789012" });
  });

  test("as floats", () =>
    expectColumn("float", {
      "0.1": 0.1,
      "1.5E+20": 1.5e20,
      "(2)": -2,
      "-inf": "-Infinity",
      "1e999": no(/not a number/),
      NaN: no(/nulls/),
    }));

  test("that the column cannot settle ask for a format, which settles them", async () => {
    expect(await doubt("decimal", ["1,234", "80"])).toMatch(/"1,234".*format/);
    expect(await doubt("decimal", ["1.234", "80"], { delimiter: ";" })).toMatch(/"1.234".*format/);
    expect(await doubt("decimal", ["1,234", "0.5", "0,5"])).toMatch(/format/);
    expect(await doubt("integer", ["2.000"])).toMatch(/format/);
    const tabs = readCsv(csv("day\tsum", "07.03.2026\t1.234"), { columns: { sum: "decimal" } });
    expect((await failure(tabs)).message).toMatch(/"1.234".*format/);
    await expectColumn({ type: "decimal", format: "1.234,56" }, { "1,234": "1.234", "1.234": "1234.000" });
    await expectColumn({ type: "decimal", format: "#,##0.00" }, { "1,234": "1234.000", "1.234": "1.234" });
    await expectColumn("decimal", { "1.234": "1.234" });
    await expectColumn("integer", { "1,234": 1234 });
    await expectColumn("integer", { "1.234": 1234 }, { delimiter: ";" });
  });

  test.each([
    ["integer", "4", "4.5", no(/"4.5" is not a whole number/)],
    ["integer", "4", " 05", 5],
    ["decimal", "4.5", "0.0625", "0.0625"],
    ["date", "2026-02-03", "2026-02-30", no(/not a date/)],
    ["timestamp", "2026-02-03 10:00:00", "2026-02-03 10:00:00+02:00", "2026-02-03T08:00:00"],
    ["boolean", "true", "oui", true],
  ])("a plain %s column of %j may end in %j", async (type, plain, last, value) => {
    expect((await readColumn(type, [...Array(300).fill(plain), last])).at(-1)).toEqual(value);
  });
});

describe("dates", () => {
  test("in spellings that have one reading", async () => {
    const spellings = [
      "2026-03-07",
      "2026/3/7",
      "2026.03.07",
      "20260307",
      "2026年3月7日",
      "7 March 2026",
      "07-MAR-2026",
      "07Mar2026",
      "7th of March, 2026",
      "7. März 2026",
      "7 de marzo de 2026",
      "Mar 7, 2026",
      "Saturday, March 7th, 2026",
      "2026-Mar-07",
      "07.03.2026",
      "2026-03-07 00:00:00.000",
      "2026-03-07T00:00:00+09:00",
    ];
    await expectColumn("date", Object.fromEntries(spellings.map((text) => [text, "2026-03-07"])));
  });

  test("that do not exist, or hold more, are rejects", () =>
    expectColumn("date", {
      "2024-02-29": "2024-02-29",
      "2023-01-31": "2023-01-31",
      "2026-02-29": no(/not a date/),
      "13/45/2026": no(/not a date/),
      "0000-00-00": no(/nulls/),
      "2026": no(/not a date/),
      "7 Marsh 2026": no(/not a date/),
      "45000": no(/not a date/),
      "2026-03-07 14:30": no(/timestamp/),
      "1772841600": no(/unix/),
    }));

  test("take the order of day and month from the whole column", async () => {
    await expectColumn("date", { "04/06/2026": "2026-06-04", "19/06/2026": "2026-06-19" });
    await expectColumn("date", { "4-6-2026": "2026-04-06", "6-19-2026": "2026-06-19" });
    await expectColumn("date", { "5/05/2026": "2026-05-05" });
    expect(await doubt("date", ["04/06/2026", "2026-01-20"])).toMatch(
      /"04\/06\/2026".*format: DD\/MM\/YYYY.*MM\/DD\/YYYY/,
    );
    expect(await doubt("date", ["19/06/2026", "06/19/2026"])).toMatch(/format/);
    expect(await doubt("date", ["19-Jun-26"])).toMatch(/two digits.*DD-MMM-YY/);
  });

  test.each([
    ["date", "MM/DD/YYYY", "4/6/2026", "2026-04-06"],
    ["date", "MM/DD/YYYY", "19/06/2026", no(/in the format MM\/DD\/YYYY/)],
    ["date", "dd.mm.yy", "04.06.71", "1971-06-04"],
    ["date", "DD-MMM-YY", "04-jun-26", "2026-06-04"],
    ["date", "DDMMYYYY", "04062026", "2026-06-04"],
    ["date", "MMMM YYYY", "June 2026", "2026-06-01"],
    ["date", "YYYY-DD-MM", "2026-04-06", "2026-06-04"],
    ["date", "YYYY-MM-DD HH:MM:SS", "2026-06-04 17:05:09", "2026-06-04"],
    ["timestamp", "MM/DD/YYYY", "04/06/2026 5:05 PM", "2026-04-06T17:05:00"],
    ["timestamp", "%d/%m/%Y %H:%M", "04/06/2026 17:05", "2026-06-04T17:05:00"],
    ["timestamp", "yyyy-MM-dd'T'HH:mm:ss.SSSXXX", "2026-06-04T17:05:09.250+02:00", "2026-06-04T15:05:09.25"],
    ["timestamp", "hh:mm A [on] D MMM YYYY", "12:30 AM on 4 Jun 2026", "2026-06-04T00:30:00"],
    ["timestamptz", "unix", "1780592709.5", "2026-06-04T17:05:09.5Z"],
    ["timestamptz", "unixMillis", "1780592709001", "2026-06-04T17:05:09.001Z"],
    ["date", "serial", "367", "1901-01-01"],
  ])("a %s in the format %s: %j", (type, format, text, value) => expectColumn({ type, format }, { [text]: value }));

  test("as a spreadsheet's serial numbers", () =>
    expectColumn("timestamp", {
      "46177": "2026-06-04T00:00:00",
      "46177.7119097": "2026-06-04T17:05:09",
      "46177,5": "2026-06-04T12:00:00",
    }));

  test("with times, where an offset is converted to the pipeline's zone", async () => {
    const settings = { timezone: "Europe/Lisbon" };
    await expectColumn(
      "timestamp",
      {
        "2026-06-04 17:05": "2026-06-04T17:05:00",
        "2026-06-04T17:05:09.123456": "2026-06-04T17:05:09.123456",
        "6/24/2026 12:05:09 am": "2026-06-24T00:05:09",
        "Jun 4, 2026 at 12:05\u202fPM": "2026-06-04T12:05:00",
        "20260604T170509Z": "2026-06-04T18:05:09",
        "2026-06-04 17:05:09 UTC": "2026-06-04T18:05:09",
        "2026-06-04T17:05:09-0330": "2026-06-04T21:35:09",
        "Thu, 04 Jun 2026 17:05:09 +0200": "2026-06-04T16:05:09",
        "Thu Jun 04 2026 17:05:09 GMT+0200 (CEST)": "2026-06-04T16:05:09",
        "2026-06-04 25:00:00": no(/not a date/),
        "2026-06-04 17:05 AM": no(/not a date/),
        "2026-06-04 17:05:09 EST": no(/abbreviation/),
      },
      settings,
    );
    await expectColumn(
      "timestamptz",
      {
        "2026-06-04 17:05": "2026-06-04T16:05:00Z",
        "2026-01-04": "2026-01-04T00:00:00Z",
        "2026-06-04 17:05:09+05": "2026-06-04T12:05:09Z",
      },
      settings,
    );
  });

  test("finer than a microsecond are cut with a warning", async () => {
    const { rows, warnings } = await readCsv(csv("id,at", "a,2026-06-04T17:05:09.123456789Z"), {
      columns: { at: "timestamptz" },
    });
    expect([rows[0].at, warnings[0].code]).toEqual(["2026-06-04T17:05:09.123456Z", "precision"]);
  });
});

test("booleans", () =>
  expectColumn("boolean", { Yes: true, n: false, WAHR: true, "0": false, "1.0": true, "2": no(/true or false/) }));

test("JSON", () => expectColumn("json", { '{"a":[1]}': { a: [1] }, "{a}": no(/not JSON/) }));

describe("declarations", () => {
  const content = csv("ID, E-Mail ,Spent,Town", "1,ann@example.com,n/a,-", "2,,4.5,Ely");

  test("rename, spell, blank and add columns, and let the others pass", async () => {
    const columns = {
      id: "integer",
      email: { from: "e-mail" },
      spent: { type: "decimal", nulls: ["n/a"] },
      vip: { type: "boolean", optional: true },
    };
    const { rows } = await readCsv(content, { columns });
    expect(Object.entries(rows[0])).toEqual([
      ["id", 1],
      ["email", "ann@example.com"],
      ["spent", null],
      ["Town", "-"],
      ["vip", null],
    ]);
  });

  test("give each column a reading of its own", async () => {
    const columns = { a: "decimal", b: "date", c: "decimal", d: "date" };
    const { rows } = await readCsv(
      csv("a;b;c;d", "1,5;13/01/2026;$0.25;01/13/2026", "1.000;02/03/2026;1,000;02/03/2026"),
      { columns },
    );
    expect(rows[1]).toEqual({ a: "1000.0", b: "2026-03-02", c: "1000.00", d: "2026-02-03" });
  });

  test("move aside a column whose name a renamed one takes", async () => {
    const { rows } = await readCsv(content, {
      columns: { town: { from: "ID" }, number: { from: "ID", type: "integer" } },
    });
    expect(rows[1]).toMatchObject({ town: "2", number: 2, Town_2: "Ely" });
  });

  test("name every missing column at once, each with the likely one", async () => {
    const { code, message } = await failure(
      readCsv(content, { columns: { email: "text", spend: "decimal", country: "text" } }),
    );
    expect(code).toBe("data");
    expect(message).toContain("email (did you mean E-Mail?), spend (did you mean Spent?), country.");
  });

  test.each([
    { type: "text", format: "DD" },
    { type: "integer", scale: 2 },
    { type: "date", format: "German" },
    { type: "float", format: "euro" },
  ])("%j is a mistake", async (spent) =>
    expect((await failure(readCsv(content, { columns: { spent } }))).code).toBe("usage"),
  );

  test("give a reject every reason and its raw values, and account for its money", async () => {
    const text = csv("n,paid,amount", "1,2026-01-02,10.25", "x,never,(5.50)", "3,2026-01-04,lots");
    const { rejects, figures } = await readSource({
      text,
      maxRejects: 2,
      columns: { n: "integer", paid: "date", amount: "decimal" },
    });
    expect(rejects[0]).toMatchObject({
      _row: 2,
      reason: 'n "x" is not a whole number; paid "never" is not a date',
      raw: { amount: "(5.50)" },
    });
    expect(figures.totals.amount).toEqual({ read: "4.75", filtered: "0.00", rejected: "-5.50", kept: "10.25" });
  });

  test("retype the typed columns of a step without loss", async () => {
    const sql =
      "SELECT * FROM (VALUES (2.0, 1.234, 20260102, TIMESTAMP '2026-01-02', -999), (2.5, 1.5, 20260103, TIMESTAMP '2026-01-03', 1)) AS t(a, b, c, d, e)";
    const columns = {
      a: "integer",
      b: { type: "decimal", scale: 4 },
      c: "date",
      d: "date",
      e: { type: "text", nulls: [-999] },
    };
    const { rows } = await makeProject().runObject({
      sources: { unused: { text: "x\ny\n" } },
      steps: { typed: { sql, columns, maxRejects: 1 } },
      outputs: [
        { from: "typed", rows: true },
        { from: "typed.rejects", rows: true },
      ],
    });
    expect(rows.typed).toEqual([{ a: 2, b: "1.2340", c: "2026-01-02", d: "2026-01-02", e: null }]);
    expect(pluck(rows["typed.rejects"], "reason")).toEqual(['a "2.5" is not a whole number']);
  });

  test("leave decimals room for arithmetic", async () => {
    const source = {
      text: csv("id,price", "a,9999999999999.99"),
      columns: { price: "decimal" },
      select: { square: "price * price" },
    };
    expect((await readSource(source)).rows).toEqual([{ square: "99999999999999800000000000.0001" }]);
  });
});
