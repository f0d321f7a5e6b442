import fc from "fast-check";
import { expect, test } from "vitest";
import { editDistance, jaroWinkler, tokenSortRatio } from "../../src/matching/compare/similarity.js";

const on = (measure, a, b) => measure(Buffer.from(a + b), 0, a.length, a.length, a.length + b.length);
const text = fc.string({ unit: fc.constantFrom(..."abc "), maxLength: 90, size: "max" });

/** Fills the table of a recurrence over the prefixes of two texts, and gives its last cell. */
function byTable(a, b, cell) {
  const rows = [];
  for (let i = 0; i <= a.length; i++) {
    rows.push([]);
    for (let j = 0; j <= b.length; j++) rows[i].push(cell(rows, i, j));
  }
  return rows[a.length][b.length];
}

test("edit distance is that of the plain recurrence, at any length", () => {
  const property = fc.property(text, text, (a, b) => {
    const expected = byTable(a, b, (d, i, j) => {
      if (i === 0 || j === 0) return i + j;
      const swapped = i > 1 && j > 1 && a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1];
      return Math.min(
        d[i - 1][j] + 1,
        d[i][j - 1] + 1,
        d[i - 1][j - 1] + Number(a[i - 1] !== b[j - 1]),
        swapped ? d[i - 2][j - 2] + 1 : 999,
      );
    });
    expect(on(editDistance, a, b)).toBe(expected);
  });
  fc.assert(property, { seed: 1, numRuns: 400 });
});

test("token sort ratio is the common subsequence of the sorted words", () => {
  const property = fc.property(text, text, (first, second) => {
    const [a, b] = [first, second].map((value) => value.split(" ").filter(Boolean).sort().join(" "));
    const common = byTable(a, b, (d, i, j) => {
      if (i === 0 || j === 0) return 0;
      return a[i - 1] === b[j - 1] ? d[i - 1][j - 1] + 1 : Math.max(d[i - 1][j], d[i][j - 1]);
    });
    expect(on(tokenSortRatio, first, second)).toBeCloseTo(a + b ? (2 * common) / (a.length + b.length) : 1, 9);
  });
  fc.assert(property, { seed: 2, numRuns: 400 });
});

test.each([
  ["martha", "marhta", 0.9611],
  ["dwayne", "duane", 0.84],
  ["dixon", "dicksonx", 0.8133],
  ["abcd", "axyz", 0.5],
  ["abc", "", 0],
  ["", "", 1],
])("Jaro-Winkler of %j and %j is %f", (a, b, expected) => {
  expect(on(jaroWinkler, a, b)).toBeCloseTo(expected, 4);
});
