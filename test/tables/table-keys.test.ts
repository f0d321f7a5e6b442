import fc from "fast-check";
import { expect, test } from "vitest";
import { run } from "../../src/index.js";
import { csv, failure, pluck } from "../support/project.js";

async function shape(text, keys) {
  const outputs = ["t", "t.rejects"].map((from) => ({ from, rows: true }));
  const { summary, rows } = await run({ sources: { t: { text, ...keys } }, outputs });
  return { summary, figures: summary.tables.t, rows: rows.t, rejects: rows["t.rejects"] };
}

const visits = csv("id,seen,unit price", "a,2,1.50", "b,9,2.00", "a,10,0.25", "a,3,4.00");
const columns = { seen: "integer", "unit price": "decimal" };

test("where, add, select and drop apply in that order", async () => {
  const { rows, figures } = await shape(visits, {
    columns,
    where: "seen > 2 -- recent",
    add: { total: 'seen * "unit price"', ID: "upper(id)" },
    select: { id: "id", total: "total", price: "unit price", one: 1, at: "_row" },
    drop: ["one"],
  });
  expect(rows).toEqual([
    { id: "B", total: "18.00", price: "2.00", at: 2 },
    { id: "A", total: "2.50", price: "0.25", at: 3 },
    { id: "A", total: "12.00", price: "4.00", at: 4 },
  ]);
  expect(figures).toMatchObject({ read: 4, filtered: 1, rejected: 0, rows: 3 });
});

test("a window function leaves the rows in their order", async () => {
  const { rows } = await shape(visits, { columns, add: { place: "rank() over (order by seen desc)" } });
  expect(pluck(rows, "place")).toEqual([4, 2, 1, 3]);
});

test.each([
  ["first", [2, 9]],
  ["last", [9, 3]],
  [{ latest: "seen" }, [9, 10]],
])("duplicates: %j keeps one row of each key", async (duplicates, seen) => {
  const { rows, figures } = await shape(visits, { columns, key: "id", duplicates });
  expect([pluck(rows, "seen"), figures.filtered]).toEqual([seen, 2]);
});

test("a repeated or empty key fails the run and is named", async () => {
  expect((await failure(shape(visits, { key: "id" }))).message).toMatch(/row 1: "a"[\s\S]*row 3: "a"[\s\S]*duplicates/);
  expect((await failure(shape(csv("id,n", ",1"), { key: "id" }))).message).toMatch(/row 1: the key id is empty/);
});

test("nothing orders by undeclared text", async () => {
  for (const keys of [
    { key: "id", duplicates: { latest: "seen" } },
    { day: "seen" },
    { contract: { range: { seen: { min: 3 } } } },
  ]) {
    const error = await failure(shape(visits, keys));
    expect([error.code, error.message]).toEqual(["usage", expect.stringContaining("not declared")]);
  }
});

test("maxRejects is a count or a share", async () => {
  const text = csv("n,note", "1,x", "2,x", "3,x", "many,x");
  expect((await shape(text, { columns: { n: "integer" }, maxRejects: "25%" })).rejects).toMatchObject([
    { _row: 4, raw: { n: "many" } },
  ]);
  const error = await failure(shape(text, { columns: { n: "integer" }, maxRejects: "24%" }));
  expect([error.code, error.summary.violations[0].code, error.message]).toEqual([
    "data",
    "rejects",
    expect.stringContaining("many"),
  ]);
});

test("the ledger balances, in rows and in money", async () => {
  const row = fc.record({
    id: fc.constantFrom("", "a", "b", "c"),
    n: fc.constantFrom("", "1", "7", "lots"),
    cents: fc.integer({ min: -999, max: 999 }),
  });
  const property = fc.asyncProperty(fc.array(row, { minLength: 1, maxLength: 12 }), async (input) => {
    const text = csv("id,n,amount", ...input.map(({ id, n, cents }) => `${id},${n},${(cents / 100).toFixed(2)}`));
    const keys = {
      columns: { n: "integer", amount: "decimal" },
      where: "n < 5",
      key: "id",
      duplicates: "first",
      maxRejects: "100%",
    };
    const { figures, rows, rejects } = await shape(text, keys);

    const rejected = input.filter(({ id, n }) => n === "lots" || (n === "1" && id === ""));
    const kept = input.filter(
      (each) => each.id !== "" && each === input.find(({ id, n }) => id === each.id && n === "1"),
    );
    const filtered = input.filter((each) => !rejected.includes(each) && !kept.includes(each));
    const money = (some) => (some.reduce((sum, { cents }) => sum + cents, 0) / 100).toFixed(2);
    expect([rows.length, rejects.length]).toEqual([kept.length, rejected.length]);
    expect(figures).toMatchObject({
      read: input.length,
      rows: kept.length,
      filtered: filtered.length,
      rejected: rejected.length,
    });
    const totals = Object.values(figures.totals.amount).map((total) => Number(total).toFixed(2));
    expect(totals).toEqual([input, filtered, rejected, kept].map(money));
  });
  await fc.assert(property, { seed: 5, numRuns: 40 });
});
