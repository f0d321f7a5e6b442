import { expect, test } from "vitest";
import { run } from "../../src/index.js";
import { csv, failure, makeProject, pluck } from "../support/project.js";

const orders = {
  text: csv(
    "id,shop,slip,buyer,state,total,sku,made,sent",
    "1,n,1,7,paid,5.00,A-1,2026-01-02,2026-01-03",
    "2,n,2,,due,0.00,B-22,2026-01-02,",
    "2,n,1,9,lost,-0.01,b22,2026-01-05,2026-01-04",
    "4,,1,7,,,,,",
    "5,,1,7,,,,,",
  ),
  columns: { id: "integer", buyer: "integer", total: "decimal", made: "date", sent: "date" },
};
const buyers = { text: csv("code,name", "7,Kit", ",Nobody") };

const withContract = (contract) =>
  run({ sources: { orders: { ...orders, contract }, buyers }, outputs: [{ from: "orders.violations", rows: true }] });

test.each([
  [{ required: ["buyer"] }, [2]],
  [{ unique: ["id"] }, [2, 3]],
  [{ unique: [["shop", "slip"]] }, [1, 3]],
  [{ values: { state: ["paid", "due"] } }, [3]],
  [{ values: { total: [5, "0.0", -0.011] } }, [3]],
  [{ range: { total: { min: 0, max: 4.999 } } }, [1, 3]],
  [{ range: { made: { max: "2026-01-04" } } }, [3]],
  [{ pattern: { sku: "^[A-Z]-\\d+$" } }, [3]],
  [{ references: { buyer: { table: "buyers", column: "code" } } }, [3]],
  [{ references: { buyer: { table: "orders", column: "id" } } }, [1, 3, 4, 5]],
  [{ checks: { in_order: "sent >= made" } }, [3]],
])("%j is broken by rows %j", async (contract, broken) => {
  const { summary, rows } = await withContract({ ...contract, severity: "warn" });
  expect(pluck(rows["orders.violations"], "_row")).toEqual(broken);
  expect(summary.warnings).toMatchObject([{ code: Object.keys(contract)[0], table: "orders", count: broken.length }]);
});

test("a contract that holds says so", async () => {
  const { summary } = await withContract({ required: ["id"], unique: ["sku", "total"], minRows: 5 });
  expect(pluck(summary.tables.orders.contract, "passed")).toEqual([true, true, true, true]);
});

test.each([
  [["1", "5", "3"], 0],
  [["1", "5", "1"], 2],
  [["-9223372036854775807", "9223372036854775807", "0"], 0],
  [["-9223372036854775807", "9223372036854775807", "9223372036854775807"], 2],
])("integers %j have %i repeats", async (ids, count) => {
  const source = {
    text: csv("id,x", ...ids.map((id) => `${id},x`)),
    columns: { id: "integer" },
    contract: { unique: ["id"], severity: "warn" },
  };
  expect((await run({ sources: { source } })).summary.warnings[0]?.count ?? 0).toBe(count);
});

test("every broken rule of every table is reported, and the last output stays", async () => {
  const project = makeProject({ "out.csv": "as before" });
  const join = { left: "orders", right: "buyers", key: { buyer: "code" } };
  const error = await failure(
    project.runObject({
      sources: { orders: { ...orders, contract: { required: ["buyer"], minRows: 9 } }, buyers },
      steps: { named: { join, contract: { minMatchRate: 0.8 } } },
      outputs: [{ from: "named", file: "out.csv" }],
    }),
  );
  expect([error.code, pluck(error.summary.violations, "code")]).toEqual([
    "data",
    ["required", "minRows", "minMatchRate"],
  ]);
  expect(error.message).toMatch(/buyer must have a value[\s\S]*row 2[\s\S]*not 60%/);
  expect(project.read("out.csv")).toBe("as before");
});
