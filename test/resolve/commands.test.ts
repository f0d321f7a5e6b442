import { cpSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { HEADER, MARA, roster, TEO } from "../project/club.js";
import { csv, makeProject, pluck } from "../support/project.js";

const FILES = {
  "front desk.csv": roster(`1,${MARA},`),
  "web.csv": csv(HEADER, `7,${MARA},`, `8,${TEO},`, `9,${TEO},`),
};

test("dedupe needs no flags, prints what it inferred and keeps no state", async () => {
  const project = makeProject(FILES);
  const { stdout, stderr } = await project.cli(["dedupe", "front desk.csv", "web.csv"]);
  expect(
    stdout
      .trim()
      .split("\n")
      .map((line) => line.split(",").at(-1)),
  ).toEqual(["record_count", "2", "1", "1", "2"]);
  expect(stderr).toContain("inferred fields: given=givenName, family=familyName, born=date, email=email, phone=phone");
  expect(project.exists(".onefold")).toBe(false);
});

test("dedupe takes fields, a distinct file, and writes members and the queue", async () => {
  const project = makeProject(FILES);
  const flags = "--key id --field given=givenName --field family=familyName --field email=email --distinct web.csv";
  const outputs = "--members members.jsonl --review review.jsonl -o golden.jsonl --json";
  const { stdout } = await project.cli(["dedupe", ...Object.keys(FILES), ...`${flags} ${outputs}`.split(" ")]);
  expect(JSON.parse(stdout).tables.entities).toMatchObject({ rows: 5, bySource: { front_desk: 3, web: 3 } });
  const members = project.readLines("members.jsonl");
  expect(members[3]).toMatchObject({ source: "web", key: "7", entity_id: members[0].entity_id });
  expect(project.exists("review.jsonl")).toBe(true);
});

test("an unknown kind is answered with the known ones", async () => {
  const { status, stderr } = await makeProject(FILES).cli(["dedupe", "web.csv", "--field", "email=mail"]);
  expect([status, stderr]).toEqual([2, expect.stringContaining("The kinds are: givenName")]);
});

test("match answers for each left row", async () => {
  const project = makeProject(FILES);
  await project.cli(["match", "web.csv", "front desk.csv", "--key", "id", "--take", "born", "-o", "out.jsonl"]);
  expect(project.readLines("out.jsonl").map((row) => [row.match_key, row.front_desk__born])).toEqual([
    ["1", "1979-03-14"],
    [null, null],
    [null, null],
  ]);
});

test("the example sums revenue per golden customer, and no money is lost", async () => {
  const project = makeProject();
  const example = join(import.meta.dirname, "../../examples/revenue-per-customer");
  for (const file of ["onefold.yaml", "web_orders.csv", "till_receipts.csv"])
    cpSync(join(example, file), project.path(file));
  const { summary } = await project.run();
  const rows = project
    .read("out/revenue_per_customer.csv")
    .trim()
    .split("\n")
    .slice(1)
    .map((line) => line.split(","));
  expect(rows.map((row) => [row[1], ...row.slice(3)])).toEqual([
    ["Ingrid Solheim", "4", "342.45"],
    ["Kwame Boateng", "3", "171.50"],
    ["Lucía Ferreira", "2", "88.10"],
    ["Tobias Solheim", "1", "35.00"],
    ["Priya Raman", "1", "12.99"],
  ]);
  const read = ["web", "till"].map((source) => Number(summary.tables[source].totals.amount.read));
  expect(pluck(rows, 4).reduce((sum, amount) => sum + Number(amount), 0)).toBeCloseTo(read[0] + read[1], 6);
});
