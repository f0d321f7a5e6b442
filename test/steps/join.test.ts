import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { run } from "../../src/index.js";
import { csv, failure, pluck } from "../support/project.js";

async function join(left, right, settings, more = {}) {
  const asSource = (source) => (typeof source === "string" ? { text: source } : source);
  const { summary, rows } = await run({
    country: more.country,
    sources: { l: asSource(left), r: asSource(right) },
    steps: { j: { join: { left: "l", right: "r", key: "k", ...settings }, maxRejects: more.maxRejects } },
    outputs: ["j", "j.unmatched", "j.unmatchedRight", "j.rejects"].map((from) => ({
      from,
      rows: true,
      lineage: more.lineage,
    })),
  });
  return { summary, figures: summary.tables.j, rows: rows.j, parts: rows };
}

describe("against a nested loop", () => {
  const key = fc.constantFrom("", "1", "01", "A-1", "2", "002", "3", "A-4", "none");
  const digitsOf = (text) => (/^\D*\d+\D*$/.test(text) ? String(Number(/\d+/.exec(text)[0])) : null);

  function nestedLoop(left, right, { how, duplicates, normalize }) {
    const read = normalize ? digitsOf : (text) => text || null;
    const kept = right
      .filter(({ k }) => k === "" || read(k) !== null)
      .filter((row, _, all) => {
        const twins = all.filter(({ k }) => read(k) !== null && read(k) === read(row.k));
        return twins.length < 2 || duplicates === "all" || row === twins.at(duplicates === "first" ? 0 : -1);
      });
    const partnersOf = (row) => kept.filter(({ k }) => read(k) !== null && read(k) === read(row.k));
    if (how === "semi" || how === "anti")
      return left.filter((row) => partnersOf(row).length > 0 === (how === "semi")).map(({ a }) => [a, null]);
    const pairs = left.flatMap((row) => {
      const found = partnersOf(row).map(({ b }) => [row.a, b]);
      return found.length === 0 && (how === "left" || how === "full") ? [[row.a, null]] : found;
    });
    const alone = kept.filter((row) => !left.some((each) => partnersOf(each).includes(row)));
    return how === "right" || how === "full" ? [...pairs, ...alone.map(({ b }) => [null, b])] : pairs;
  }

  test("every kind gives the same rows in the same order", async () => {
    const settings = fc.record({
      how: fc.constantFrom("left", "inner", "right", "full", "semi", "anti"),
      duplicates: fc.constantFrom("first", "last", "all"),
      normalize: fc.constantFrom(undefined, "digits"),
    });
    const keys = fc.array(key, { maxLength: 9 });
    const property = fc.asyncProperty(keys, keys, settings, async (leftKeys, rightKeys, chosen) => {
      const left = leftKeys.map((k, at) => ({ k, a: `a${at}` }));
      const right = rightKeys.map((k, at) => ({ k, b: `b${at}` }));
      const { rows, figures, parts } = await join(
        csv("k,a", ...left.map(({ k, a }) => `${k},${a}`)),
        csv("k,b", ...right.map(({ k, b }) => `${k},${b}`)),
        chosen,
        { maxRejects: 9 },
      );
      expect(rows.map(({ a, b }) => [a, b ?? null])).toEqual(nestedLoop(left, right, chosen));
      expect(pluck(parts["j.unmatched"], "a")).toEqual(
        nestedLoop(left, right, { ...chosen, how: "anti" }).map(([a]) => a),
      );
      expect(figures.matched + figures.unmatched).toBe(left.length);
    });
    await fc.assert(property, { seed: 11, numRuns: 60 });
  });
});

test("rows keep the left order past one batch", async () => {
  const keys = Array.from({ length: 300_000 }, (_, at) => (at * 7919) % 5003);
  const right = csv("k,b", ...Array.from({ length: 4000 }, (_, at) => `${at},x`));
  const { rows } = await join(`k,n\n${keys.map((k, at) => `${k},${at}`).join("\n")}`, right, {});
  expect(rows.findIndex(({ n, b }, at) => n !== String(at) || (b === "x") !== keys[at] < 4000)).toBe(-1);
  expect(rows).toHaveLength(keys.length);
});

test("integer keys meet prefixed ones, with statistics and suggestions", async () => {
  const left = { text: csv("k,a", "4,p", "12,q", "4,r", "14,s", "80,t", ",u"), columns: { k: "integer" } };
  const right = csv("badge,team", "B-004,", "B-012,Dock", "B-300,Yard");
  const { rows, figures, parts } = await join(left, right, { key: { k: "badge" }, normalize: "digits" });
  expect(pluck(rows, "badge")).toEqual(["B-004", "B-012", "B-004", null, null, null]);
  expect(figures).toMatchObject({
    matched: 3,
    unmatched: 3,
    matchRate: 0.5,
    matchedKeys: 2,
    leftOnlyKeys: 2,
    rightOnlyKeys: 1,
    rowsAdded: 0,
  });
  expect(pluck(parts["j.unmatched"], "potential_matches")).toEqual(["B-012", null, null]);
  expect(pluck(parts["j.unmatchedRight"], "badge")).toEqual(["B-300"]);
});

test("text keys one edit away are suggested, and two edits are not", async () => {
  const left = csv("k,a", ...["walnt", "walnuts", "walmut", "wanlut", "wlanit", "alnutw"].map((k) => `${k},x`));
  const { parts } = await join(left, csv("k,b", "walnut,x"), {});
  expect(pluck(parts["j.unmatched"], "potential_matches")).toEqual([
    "walnut",
    "walnut",
    "walnut",
    "walnut",
    null,
    null,
  ]);
});

test.each([
  ["digits", "INV 0042", "42", "4-2"],
  ["number", "+007.50", "7.5", "-7.5"],
  ["number", "-0.0", "0", "00.01"],
  [
    "number",
    "123456789012345678901234567890123456789012",
    "123456789012345678901234567890123456789012.0",
    "123456789012345678901234567890123456789013",
  ],
  ["lower", "ÅSA", "åsa", "asa"],
  ["alphanumeric", "ab-12/é", "AB 12 É", "ab12e"],
  ["email", "Kit <KIT@Example.com>", "kit@example.com", "kit@example.org"],
  ["phone", "+44 (0)20 7946 0018", "020 7946 0018", "+33 20 7946 0018"],
  [{ pattern: "^(\\w+)-" }, "lot9-a", "lot9-b", "lot8-a"],
  [{ pattern: "[A-Z]{3}" }, "to LHR", "LHR T5", "LGW"],
])("the rule %j joins %s to %s but not to %s", async (normalize, left, same, other) => {
  const { rows } = await join(
    csv("k,a", `${same},x`, `${other},y`),
    csv("k,b", `${left},hit`),
    { normalize },
    { country: "GB" },
  );
  expect(pluck(rows, "b")).toEqual(["hit", null]);
});

test("without a rule, keys compare as written, and numbers as numbers", async () => {
  expect(pluck((await join(csv("k,a", "007,x", " 7 ,y"), csv("k,b", "7,hit"), {})).rows, "b")).toEqual([null, "hit"]);
  const typed = (text, type) => ({ text, columns: { k: type } });
  const { rows } = await join(
    typed(csv("k,a", "7,x"), "integer"),
    typed(csv("k,b", "7.00,hit", "7.25,miss"), "decimal"),
    {},
  );
  expect(pluck(rows, "b")).toEqual(["hit"]);
});

test("a key of several columns matches only as a whole", async () => {
  const { rows } = await join(csv("k,m,a", "1,23,x", "12,3,y", "1,,z"), csv("k,m,b", "1,23,hit", "1,,empty"), {
    key: ["k", "m"],
  });
  expect(pluck(rows, "b")).toEqual(["hit", null, null]);
});

test("right keys that collide once normalised fail the run and are named", async () => {
  const error = await failure(join(csv("k,a", "5,x"), csv("k,b", "B-05,p", "B-5,q"), { normalize: "digits" }));
  expect(error.code).toBe("data");
  expect(error.message).toMatch(/"B-05".*row 1.*"B-5".*row 2[\s\S]*duplicates/);
});

test("duplicates: all counts the rows that it adds, and a semi join needs no policy", async () => {
  const [left, right] = [csv("k,a", "1,x", "1,y"), csv("k,b", "1,p", "1,q", "1,r")];
  expect((await join(left, right, { duplicates: "all" })).figures).toMatchObject({ rows: 6, matched: 2, rowsAdded: 4 });
  expect((await join(left, right, { duplicates: "last" })).figures).toMatchObject({ rows: 2, rightDuplicates: 2 });
  expect((await join(left, right, { how: "semi" })).rows).toHaveLength(2);
});

test("an unreadable left key is kept and reported, and an unreadable right key is a reject", async () => {
  const [left, right] = [csv("k,a", "walk-in,x"), csv("k,b", "B-1,p", "vacant,q")];
  expect((await failure(join(left, right, { normalize: "digits" }))).message).toContain("vacant");
  const { rows, summary, parts } = await join(left, right, { normalize: "digits" }, { maxRejects: 1 });
  expect(rows).toEqual([{ k: "walk-in", a: "x", b: null }]);
  expect(summary.warnings.find(({ code }) => code === "unreadableKey").samples).toEqual(["walk-in"]);
  expect(parts["j.rejects"]).toMatchObject([{ _source: "r", _row: 2, raw: { k: "vacant", b: "q" } }]);
});

test("a join that matches little names the rule that matches more", async () => {
  const { summary } = await join(csv("k,a", "ab,x", "CD,y", "ef,z"), csv("k,b", "AB,p", "cd,q"), {});
  expect(summary.warnings).toMatchObject([{ code: "betterKeyRule", count: 2, samples: [{ normalize: "lower" }] }]);
});

test("names that clash keep both sides, and a right-only row shows its key and its lineage", async () => {
  const { rows } = await join(csv("k,Note", "1,mine"), csv("K,note", "2,theirs"), { how: "full" }, { lineage: true });
  expect(rows).toMatchObject([
    { k: "1", Note: "mine", r__note: null, _source: "l", _match: "left" },
    { k: "2", Note: null, r__note: "theirs", _source: "r", _row: 1, _match: "right" },
  ]);
  const taking = await join(csv("k,a", "1,x"), csv("id,b,c", "2,p,q"), { key: { k: "id" }, how: "right", take: ["c"] });
  expect(taking.rows).toEqual([{ k: null, a: null, id: "2", c: "q" }]);
});

test("a missing key column is answered with the columns that there are", async () => {
  const error = await failure(join(csv("k,a", "1,x"), csv("code,b", "1,p"), {}));
  expect([error.code, error.message]).toEqual(["data", expect.stringMatching(/r has no column k.*code, b/)]);
});

test("a key with a fraction is not suggested as a whole number", async () => {
  const { parts } = await join(csv("k,a", "3,x", "40,y"), csv("k,b", "1.5,p", "042,q"), {});
  expect(pluck(parts["j.unmatched"], "potential_matches")).toEqual([null, "042"]);
});
