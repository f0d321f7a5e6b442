import fc from "fast-check";
import { expect, test } from "vitest";
import { OnefoldError } from "../../src/index.js";
import { readColumn, readCsv, readSource } from "../support/read-source.js";

// FUZZ=40 runs forty times as many cases, from another seed.
const scale = Number(process.env.FUZZ ?? 1);
const check = (runs, ...property) =>
  fc.assert(fc.asyncProperty(...property), { seed: scale, numRuns: runs * scale, endOnFailure: true });
const timeout = 60_000 * scale;

const textOf = (pieces, maxLength) => fc.array(fc.constantFrom(...pieces), { maxLength }).map((each) => each.join(""));
const some = (arbitrary, length) => fc.array(arbitrary, { minLength: length, maxLength: length });
const pad = (number, width = 2) => String(number).padStart(width, "0");

/** A refusal is an answer too, if it is one that the user can act on. */
function orRefusal(error) {
  if (!(error instanceof OnefoldError) || error.code !== "data" || / Error: /.test(error.message)) throw error;
  return { refused: error.message };
}

test("any table comes back from any dialect", { timeout }, () => {
  const cell = textOf(["a", "é", "7", " ", ",", ";", "\t", "|", '"', "'", "\n", "\r\n", "\\", "#"], 6);
  const dialect = fc.record({
    delimiter: fc.constantFrom(",", ";", "\t", "|"),
    ends: fc.uniqueArray(fc.constantFrom("\n", "\r\n", "\r"), { minLength: 1, maxLength: 2 }),
    quotesAll: fc.boolean(),
    start: fc.constantFrom("", "\ufeff", "Monthly stock list\n\n"),
  });
  return check(
    25,
    fc.array(some(cell, 3), { maxLength: 12 }),
    dialect,
    async (cells, { delimiter, ends, quotesAll, start }) => {
      const table = [["row", "x", "y", "z"], ...cells.map((row, at) => [`${at}`, ...row])];
      const written = (value) =>
        quotesAll || /["\r\n]/.test(value) || value.includes(delimiter) ? `"${value.replaceAll('"', '""')}"` : value;
      const { rows } = await readCsv(
        start + table.map((row, at) => row.map(written).join(delimiter) + ends[at % ends.length]).join(""),
      );
      expect(rows.map(Object.values)).toEqual(
        table.slice(1).map((row) => row.map((value) => value.replace(/^[ \t]+|[ \t]+$/g, "") || null)),
      );
    },
  );
});

test("a damaged file reads the same alone as among others, when it is tidied first", { timeout }, () => {
  const cell = fc.oneof(
    { weight: 6, arbitrary: fc.constantFrom("k", '"k,l"', "", '""', "b") },
    textOf(["k", '"', '"', " ", ",", "\n", "\r", "\t", "\\", "\u00a0"], 5),
  );
  return check(
    25,
    fc.array(some(cell, 2), { maxLength: 4 }),
    fc.constantFrom("\n", "\r\n"),
    fc.boolean(),
    async (rows, end, isEnded) => {
      const files = {
        "a.csv": ["a,b", "k,k", ...rows.map((row) => row.join())].join(end) + (isEnded ? end : ""),
        "none.csv": "a,b\n",
      };
      const read = async (file) => {
        const { placed, rejects } = await readSource({ file, delimiter: ",", headerRow: 1, maxRejects: "100%" }, files);
        return { placed, rejects };
      };
      expect(await read("a.csv")).toEqual(await read(["a.csv", "none.csv"]));
    },
  );
});

test("any start of a file gives a table or a clear refusal", { timeout }, () =>
  check(
    25,
    textOf(["id", "Total", "4", "sep=", "_row", ",", ",", ";", '"', " ", "\n", "\n", "\r", "\0", "\ufeff", "'"], 25),
    async (content) => {
      const { figures, refused } = await readCsv(content, { maxRejects: "100%" }).catch(orRefusal);
      if (refused) expect(refused).toContain("a.csv");
      else expect(figures.read).toBe(figures.rows + figures.rejected);
    },
  ),
);

test("any amount comes back from any spelling", { timeout }, () => {
  const style = fc.constantFrom([".", ""], [".", ","], [".", "'"], [",", ""], [",", "."], [",", "\u00a0"]);
  const dress = fc.constantFrom(["#", "-#"], ["$#", "($#)"], ["# €", "-# €"], ["#", "#-"], ["EUR #", "EUR -#"]);
  return check(
    5,
    some(fc.bigInt(-(10n ** 22n), 10n ** 22n), 60),
    style,
    dress,
    async (cents, [mark, between], dresses) => {
      const parts = cents.map((amount) =>
        pad(amount < 0n ? -amount : amount, 3)
          .match(/^(\d+)(\d\d)$/)
          .slice(1),
      );
      const texts = parts.map(([whole, fraction], at) =>
        dresses[Number(cents[at] < 0n)].replace("#", whole.replace(/\B(?=(\d{3})+$)/g, between) + mark + fraction),
      );
      expect(await readColumn("decimal", texts)).toEqual(
        parts.map((each, at) => (cents[at] < 0n ? "-" : "") + each.join(".")),
      );
    },
  );
});

test("whatever passes for a number has the value that was written", { timeout }, () => {
  const junk = textOf(["0", "1", "5", "90", "234", ".", ",", "-", "+", "e", "E", " ", "(", ")", "$", "_", "x"], 6);
  return check(6, some(junk, 300), fc.constantFrom("integer", "decimal", "float"), async (texts, type) => {
    const values = await readColumn({ type, format: "1,234.56" }, texts);
    for (const [at, text] of texts.entries()) {
      if (values[at] === null || values[at].reason) continue;
      const size = Number(text.replace(/[$(), ]/g, "").replace(/^[-+]|-$/g, ""));
      const isNegative = /^[$ ]*[-(]|-[$ ]*$/.test(text);
      expect([text, Number(values[at]) + 0]).toEqual([text, (isNegative ? -size : size) + 0]);
    }
  });
});

const DATE_SPELLINGS = [
  (y, m, d) => `${y}-${pad(m)}-${pad(d)}`,
  (y, m, d) => `${y}/${m}/${d}`,
  (y, m, d) => `${pad(d)}.${pad(m)}.${y}`,
  (y, m, d) => `${d}/${m}/${y}`,
  (y, m, d) => `${m}/${d}/${y}`,
  (y, m, d) => `${d}-${"JanFebMarAprMayJunJulAugSepOctNovDec".slice(m * 3 - 3, m * 3)}-${y}`,
];
const TIME_SPELLINGS = [
  (h, m, s) => ` ${pad(h)}:${pad(m)}:${pad(s)}`,
  (h, m, s) => `, ${h % 12 || 12}:${pad(m)}:${pad(s)} ${h < 12 ? "AM" : "PM"}`,
  (h, m, s) => `T${pad(h)}:${pad(m)}:${pad(s)}.000+0000`,
];

test("any moment comes back from any spelling, and a day that does not exist is a reject", { timeout }, () => {
  const moment = fc.tuple(
    ...[
      [1600, 2400],
      [1, 12],
      [1, 31],
      [0, 23],
      [0, 59],
      [0, 59],
    ].map(([min, max]) => fc.integer({ min, max })),
  );
  return check(
    6,
    some(moment, 80),
    fc.constantFrom(...DATE_SPELLINGS),
    fc.constantFrom(...TIME_SPELLINGS),
    async (drawn, date, time) => {
      const moments = [[2001, 1, 13, 0, 0, 0], ...drawn];
      const expected = moments.map(([year, month, day, ...clock]) => {
        const iso = new Date(Date.UTC(year, month - 1, day, ...clock)).toISOString().slice(0, 19);
        return Number(iso.slice(8, 10)) === day ? iso : { reason: expect.stringContaining("is not a date") };
      });
      expect(
        await readColumn(
          "timestamp",
          moments.map((each) => date(...each) + time(...each.slice(3))),
        ),
      ).toEqual(expected);
      expect(
        await readColumn(
          "date",
          moments.map((each) => date(...each)),
        ),
      ).toEqual(expected.map((iso) => (iso.reason ? iso : iso.slice(0, 10))));
    },
  );
});

test("whatever passes for a date has its year written in it", { timeout }, () => {
  const junk = textOf(
    [
      "2024",
      "2024-02-29",
      "29/02/2024",
      "1",
      "02",
      "13",
      "May",
      "-",
      "/",
      ".",
      " ",
      ":",
      "T",
      "10:30",
      "pm",
      "Z",
      "+01",
      "|",
    ],
    6,
  );
  return check(
    4,
    some(junk, 300),
    fc.constantFrom("date", "timestamp", "timestamptz"),
    fc.constantFrom("DD/MM/YYYY", "D MMM YYYY"),
    async (texts, type, format) => {
      const values = await readColumn({ type, format }, texts);
      for (const [at, text] of texts.entries())
        if (typeof values[at] === "string") expect(text).toContain(values[at].slice(0, 4));
    },
  );
});
