import { expect, test } from "vitest";
import { run } from "../../src/index.js";
import { csv, failure, isOnSpark, pluck } from "../support/project.js";

async function step(sources, steps, lineage = false) {
  const from = Object.keys(steps).at(-1);
  const { summary, rows } = await run({ sources, steps, outputs: [{ from, rows: true, lineage }] });
  return { summary, rows: rows[from] };
}

const sales = { text: csv("shop,amount", "north,0.10", "south,4", "north,0.20"), columns: { amount: "decimal" } };

test("a union stacks by name in order, widens without loss and reports drift", async () => {
  const kiosk = { text: csv("AMOUNT,till,Shop", "0.125,3,7"), columns: { AMOUNT: "decimal", Shop: "integer" } };
  const { rows, summary } = await step({ sales, kiosk }, { all: { union: ["sales", "kiosk"] } }, true);
  expect(rows.map(({ shop, amount, till, _source, _row }) => [shop, amount, till, _source, _row])).toEqual([
    ["north", "0.100", null, "sales", 1],
    ["south", "4.000", null, "sales", 2],
    ["north", "0.200", null, "sales", 3],
    ["7", "0.125", "3", "kiosk", 1],
  ]);
  expect(summary.tables.all.bySource).toEqual({ sales: 3, kiosk: 1 });
  expect(summary.warnings.map(({ samples }) => samples[0].column).sort()).toEqual(["shop", "till"]);
});

test("sums are exact, and the query's order is kept", async () => {
  const sql = "select shop, sum(amount) as total, count(*) as n from sales group by shop order by shop desc;";
  expect((await step({ sales }, { totals: { sql } })).rows).toEqual([
    { shop: "south", total: "4.00", n: 1 },
    { shop: "north", total: "0.30", n: 2 },
  ]);
});

test("a star means the table's own columns, and lineage is there by name", async () => {
  expect(Object.keys((await step({ sales }, { q: { sql: "select * from Sales" } })).rows[0])).toEqual([
    "shop",
    "amount",
  ]);
  expect(pluck((await step({ sales }, { q: { sql: "select s._row as at from sales s" } })).rows, "at")).toEqual([
    1, 2, 3,
  ]);
});

test("a query reads side tables, later steps and its own WITH", async () => {
  const { rows } = await step(
    { sales, shops: { text: csv("shop,city", "north,Leith") } },
    {
      late: {
        sql: "with j as (select unmatched.shop from j.unmatched) select j.shop, 'from shops' as note from j -- the end",
      },
      j: { join: { left: "sales", right: "shops", key: "shop" } },
      last: { from: "late" },
    },
  );
  expect(rows).toEqual([{ shop: "south", note: "from shops" }]);
});

test("repeated names and foreign types still give a table", async () => {
  const [foreign, at] = isOnSpark
    ? ["array(1, 2) as list, interval 2 days as at", "INTERVAL '2' DAY"]
    : ["[1, 2] as list, time '09:30' as at", "09:30:00"];
  const { rows } = await step({ sales }, { q: { sql: `select 1 as a, 2 as a, ${foreign}` } });
  expect(rows).toEqual([{ a: 1, a_2: 2, list: [1, 2], at }]);
});

test("mistakes in a query are named", async () => {
  const unknown = await failure(step({ sales }, { q: { sql: "select * from sale" } }));
  expect([unknown.code, unknown.message]).toEqual(["usage", expect.stringContaining("Did you mean sales?")]);
  const missing = await failure(step({ sales }, { q: { sql: "select price from sales" } }));
  expect([missing.code, missing.message]).toEqual(["data", expect.stringContaining("price")]);
});

test("an empty source with no columns goes through every step that names none", async () => {
  const steps = {
    some: { from: "nothing", where: "_row > 0", add: { one: 1 } },
    counted: { sql: "select count(*) as n from nothing" },
    all: { union: ["nothing", "some", "counted", "sales"] },
  };
  const { rows } = await step({ nothing: { rows: [] }, sales }, steps);
  expect(pluck(rows, "n")).toEqual([0, null, null, null]);
});
