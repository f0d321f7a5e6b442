import { expect, test } from "vitest";
import { explainPair } from "../../src/matching/index.js";
import { resolveRows, settingsOf } from "./support.js";

async function codesOf(kind, values, more = {}) {
  const rows = values.map((value, at) => ({ id: `${at}`, value }));
  return [...(await resolveRows(rows, settingsOf({ value: kind }, more))).codes.value];
}

test.each([
  ["givenName", ["Zoë", "ZOE", "Dr. Zoe", "Zoe\u0308"]],
  ["familyName", ["van der Berg", "Vanderberg", "Van-der-Berg Jr."]],
  ["familyName", ["Größler", "Groessler", "GROSSLER"]],
  ["address", ["Mühlenstraße 5", "Muehlenstr. 5", "Muhlen Strasse 5"]],
  ["familyName", ["O'Neill", "O’Neill", "ONEILL"]],
  ["personName", ["Иван Петров", "Ivan Petrov", "Petrov, Ivan", "Mr Ivan Petrov, PhD"]],
  ["personName", ["王芳", "Wang Fang"]],
  ["orgName", ["The Larch & Fern Company, Inc.", "larch and fern", "Larch Fern S.A."]],
  [
    "email",
    [
      "Pia@Example.org",
      " pia@example.org",
      "Pia Lund <pia@example.org>",
      "mailto:pia@example.org",
      '["pia@example.org"]',
    ],
  ],
  ["phone", ["(415) 555-0134", "+1 415 555 0134", "1-415-555-0134 ext. 22", "4155550134.0"]],
  ["phone", ["020 7946 0321", "+44 (0)20 7946 0321", "0044 20 7946 0321"]],
  [
    "date",
    [
      "1979-03-24",
      "24/03/1979",
      "3/24/79",
      "March 24th, 1979",
      "24 Mär 1979",
      "19790324",
      "24031979",
      "1979-03-24T08:15:00",
    ],
  ],
  ["address", ["40 North Mill Street, Apt 2", "40 N. Mill St #2"]],
  ["postcode", ["EH8 9YL", "eh89yl"]],
  ["postcode", ["94110", "94110-2231"]],
  ["identifier", ["AB-12 34", "ab1234", "ＡＢ１２３４"]],
  ["number", ["1234.5", "$1,234.50", "1.234,50 €", "01234.500"]],
  ["text", ["Amp RX-V385/B", "amp rxv385b"]],
])("spellings of one %s are one value: %j", async (kind, values) => {
  const codes = await codesOf(kind, values);
  expect(codes[0]).not.toBe(-1);
  expect(codes).toEqual(values.map(() => codes[0]));
});

test.each([
  ["identifier", ["张-1", "章-1"]],
  ["number", ["15", "1.5", "-15", "150"]],
  ["date", ["2001-02-03", "2001-03-02", "2001"]],
  ["givenName", ["Nan", "Na"]],
])("these are different values of %s: %j", async (kind, values) => {
  const codes = await codesOf(kind, values);
  expect(codes).not.toContain(-1);
  expect(new Set(codes).size).toBe(values.length);
});

test("the country tells a national number from a foreign one with the same digits", async () => {
  const [national, home, foreign] = await codesOf("phone", ["020 7946 0321", "+44 20 7946 0321", "+33 20 7946 0321"], {
    country: "GB",
  });
  expect(home).toBe(national);
  expect(foreign).not.toBe(national);
});

test("a column's other dates say whether the day comes first", async () => {
  const dayFirst = await codesOf("date", ["03/04/1985", "1985-04-03", "25/12/1990"]);
  const monthFirst = await codesOf("date", ["03/04/1985", "1985-03-04", "12/25/1990"]);
  expect([dayFirst[0], monthFirst[0]]).toEqual([dayFirst[1], monthFirst[1]]);
});

test.each([
  ["email", ["n/a", "NONE", "-", ""]],
  ["phone", ["000-000-0000", "999 999 9999", "unknown"]],
  ["givenName", ["N/A", "Unknown"]],
  ["date", ["0000-00-00", "NULL"]],
])("these stand for no %s: %j", async (kind, values) => {
  expect(await codesOf(kind, values)).toEqual(values.map(() => -1));
});

test.each([
  ["givenName", "Margaret", "Peggy", "nickname"],
  ["givenName", "J.", "Jonas", "initial"],
  ["givenName", "Anna Lena", "Anna", "part of the other"],
  ["familyName", "Lindqvist", "Lindqivst", "one edit"],
  ["date", "1990-02-11", "1990-11-02", "day and month swapped"],
  ["date", "1990", "1990-11-02", "equal as far as given"],
  ["phone", "555 0134", "415 555 0134", "part of the other"],
  ["address", "12 Orchard Road", "12 Orchrad Rd", "same number, street spelt otherwise"],
  ["address", "12 Orchard Road", "12 Orchard Rd, Leeds", "same number, street spelt otherwise"],
  ["address", "12 Orchard Road", "14 Orchard Road", "same street, other number"],
  ["address", "12 Orchard Road Flat 1", "12 Orchard Road Flat 2", "same number, otherwise in part"],
  ["email", "plund@example.org", "plund@example.net", "same mailbox name"],
  ["email", '["a@example.org", null, "pia@example.org"]', '["pia@example.org"]', "equal"],
])("%s: %j and %j compare as %j", async (kind, left, right, level) => {
  const rows = [left, right].map((value, at) => ({ id: `${at}`, value }));
  const { model } = await resolveRows(rows, settingsOf({ value: kind }));
  expect(explainPair(model, rows[0], rows[1]).evidence[1].level).toBe(level);
  expect(explainPair(model, rows[1], rows[0]).evidence[1].level).toBe(level);
});
