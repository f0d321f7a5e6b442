import { expect, test } from "vitest";
import { run } from "../../src/index.js";
import { csv, failure, isOnSpark, pluck } from "../support/project.js";

const sources = {
  sales: { text: csv("id,amount,paid,due", "1,9.4,3/14/2026,2026-04-01", "2,10,11/2/2025,2025-12-01") },
  refunds: { text: csv("id", "2") },
};
const step = (s, more = {}) =>
  run({ sources: { ...sources, ...more }, steps: { s }, outputs: [{ from: "s", rows: true }] }, { date: "2026-03-04" });

test("a date or a zero-padded number alone is not arithmetic", async () => {
  const { rows } = await step({ from: "refunds", add: { day: "{date}", shop: "007", same: "shop", none: "null" } });
  expect(rows.s).toEqual([{ id: "2", day: "2026-03-04", shop: "007", same: "007", none: null }]);
});

test.each(["user", "shop", "*"])("the bare word %s, which is no column, is refused", async (word) => {
  expect((await failure(step({ from: "sales", select: { x: word } }))).message).toContain(`no column ${word}.`);
});

test.each([
  [{ from: "sales", where: "amount > '50'" }, "10 would come before 9"],
  [{ from: "sales", where: "amount = 9" }, "rounded"],
  [{ from: "sales", contract: { checks: { early: "due >= paid" } } }, "holds dates"],
  [{ sql: "SELECT max(amount) AS amount FROM sales" }, "10 would come before 9"],
  [{ sql: "SELECT max_by(id, x.paid) FROM sales x" }, "holds dates"],
])("SQL that would misread undeclared text is refused: %j", async (s, cause) => {
  expect(await failure(step(s))).toMatchObject({ code: "usage", message: expect.stringContaining(cause) });
});

test("text that is cast, declared or in ISO order is compared, and a doubtful sort warns", async () => {
  const where = "due > '2026' AND CAST(amount AS DOUBLE) < 10 AND id = 1 AND paid > '2'";
  expect(pluck((await step({ from: "sales", columns: { paid: "text" }, where })).rows.s, "id")).toEqual(["1"]);
  const cast = "SELECT max(amount) AS top FROM (SELECT CAST(amount AS DOUBLE) AS amount FROM sales)";
  expect((await step({ sql: cast })).rows.s).toEqual([{ top: 10 }]);
  const { summary } = await step({ sql: "SELECT id FROM sales ORDER BY id, amount DESC; -- largest first" });
  expect(summary.warnings).toMatchObject([{ code: "textOrder", message: expect.stringMatching(/^amount/) }]);
});

test("a subquery can refer to the row by its table's name", async () => {
  const refunded = "EXISTS (SELECT 1 FROM refunds WHERE refunds.id = sales.id)";
  const { rows } = await step({ from: "sales", where: refunded, select: { id: "sales.id" } });
  expect(rows.s).toEqual([{ id: "2" }]);
});

test("lineage columns that a query selects keep their names, through a join too", async () => {
  const { rows } = await run({
    sources,
    steps: {
      j: { join: { left: "sales", right: "refunds", key: "id" } },
      s: { sql: "SELECT _source, _match, id FROM j ORDER BY _row" },
      again: { join: { left: "s", right: "sales", key: "id", take: [] } },
    },
    outputs: [{ from: "again", rows: true, lineage: true }],
  });
  expect(rows.again[0]).toEqual({ _source: "sales", _match: "left", id: "1" });
});

test("a column named like a working one is renamed, and decides nothing", async () => {
  const odd = { text: csv("id,__kept,__rank,__proto__,__v", "1,false,2,p,0", "1,true,1,q,0", "2,true,1,r,0") };
  const { rows } = await step({ from: "odd", where: "id = '1'", key: "id", duplicates: "first" }, { odd });
  expect(rows.s).toEqual([{ id: "1", __kept_2: "false", __rank_2: "2", __proto___2: "p", __v: "0" }]);
});

test("a column of nulls does not turn a union's numbers into text", async () => {
  const { rows, summary } = await step({ union: ["a", "b"] }, { a: { rows: [{ n: null }] }, b: { rows: [{ n: 5 }] } });
  expect(pluck(rows.s, "n")).toEqual([null, 5]);
  expect(summary.warnings).toEqual([]);
});

const money = { money: { text: csv("price,rate", "1.2,0.12345"), columns: { price: "decimal", rate: "decimal" } } };

test("decimals of two scales meet without rounding", async () => {
  const { rows } = await step(
    {
      from: "money",
      where: "coalesce(rate, price) > 0.12 AND price NOT IN (1.24, 1.21) AND price < 1.21",
      select: {
        rate: "rate",
        price: "price",
        either: "coalesce(rate, price)",
        fee: "CASE WHEN price < 0 THEN price ELSE 0.25 END",
      },
      contract: { checks: { exact: "least(price, rate) = 0.12345" } },
    },
    money,
  );
  expect(rows.s).toMatchObject([{ price: "1.2", either: "0.12345", fee: "0.25" }]);
  const stacked = await step({ sql: "SELECT price FROM money UNION ALL SELECT rate FROM money ORDER BY 1" }, money);
  expect(pluck(stacked.rows.s, "price")).toEqual(["0.12345", "1.20000"]);
});

test.skipIf(isOnSpark)(
  "rounding that cannot be avoided is refused, unless it is asked for or loses nothing",
  async () => {
    const sums = "SELECT sum(price) AS n FROM money UNION ALL SELECT sum(rate) FROM money";
    expect((await failure(step({ sql: sums }, money))).message).toContain("would round");
    const sql = `SELECT coalesce(sum(price), 0.00) AS a, CAST(sum(rate) AS DECIMAL(38, 2)) AS b, round(sum(rate), 1) AS c,
    CAST('nan' AS DOUBLE) AS d FROM money`;
    expect((await step({ sql }, money)).rows.s).toMatchObject([{ a: "1.2", b: "0.12", c: "0.1" }]);
  },
);
