import { expect, test } from "vitest";
import { makeProject } from "../support/project.js";

test("the demo resolves, stacks and joins, and gives the same result again", async () => {
  const project = makeProject();
  const { tables } = JSON.parse((await project.cli(["demo", "shop", "--json"])).stdout);
  expect(tables.customers.records).toBe(tables.crm.rows + tables.shop.rows + tables.billing.rows);
  expect(tables.customers.merged).toBeGreaterThan(400);
  expect(tables.customers.review).toBeGreaterThan(0);
  expect(tables.sales).toMatchObject({ rows: tables.online.rows + tables.kiosk.rows, matchRate: 1 });
  expect(tables.enriched.unmatched).toBeGreaterThan(0);

  const golden = project.read("shop/out/customers.csv");
  const again = await project.cli(["demo", "shop"], { npm_command: "" });
  expect([again.status, again.stderr]).toEqual([0, expect.stringContaining("\n  onefold show customers")]);
  expect(project.read("shop/out/customers.csv")).toBe(golden);
});

test("the demo leaves somebody else's project alone", async () => {
  const project = makeProject({ "onefold.yaml": "name: mine" });
  expect((await project.cli(["demo", "."])).status).toBe(2);
  expect([project.read("onefold.yaml"), project.exists("data")]).toEqual(["name: mine", false]);
});
