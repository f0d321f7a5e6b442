import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { LocalEngine } from "../../src/engines/duckdb/engine.js";
import { csv, failure, makeProject } from "../support/project.js";

const SALES = csv("id,region,amount", "1,North,0.10", "2,../a=b/é %,2.00", "3,,3.50", "4,North,4.00");

function pipelineOf(output = {}, source = {}) {
  return {
    sources: { sales: { file: "sales.csv", columns: { amount: "decimal" }, allowShrink: true, ...source } },
    outputs: [{ from: "sales", file: "out/sales.parquet", partitionBy: "region", ...output }],
  };
}

async function rowsIn(project) {
  const local = await LocalEngine.open();
  const files = local.dialect.literal(project.path("out/sales.parquet/*/*.parquet"));
  const rows = await local.query(
    `SELECT id, region, amount FROM read_parquet(${files}, hive_partitioning = true) ORDER BY id`,
  );
  await local.close();
  return rows.map(Object.values);
}

test("rows go to a folder for each value, and a run replaces them all or none", async () => {
  const project = makeProject({ "sales.csv": SALES, "onefold.yaml": pipelineOf() });
  const all = [
    ["1", "North", "0.10"],
    ["2", "../a=b/é %", "2.00"],
    ["3", null, "3.50"],
    ["4", "North", "4.00"],
  ];
  expect((await project.run()).summary.outputs).toEqual([{ from: "sales", to: "out/sales.parquet", rows: 4 }]);
  expect(await rowsIn(project)).toEqual(all);

  const pipeline = pipelineOf();
  const blocked = [...pipeline.outputs, { from: "sales", file: "sales.csv/copy.csv" }];
  project.save({ "sales.csv": csv("id,region,amount", "5,South,1.00") });
  expect((await failure(project.runObject({ ...pipeline, outputs: blocked }))).code).toBe("io");
  expect(await rowsIn(project)).toEqual(all);

  await project.run();
  expect(await rowsIn(project)).toEqual([["5", "South", "1.00"]]);
  expect(readdirSync(project.path("out"))).toEqual(["sales.parquet"]);
});

test("a folder with other files in it is left alone", async () => {
  const project = makeProject({ "sales.csv": SALES, "out/sales.parquet/mine.txt": "mine" });
  expect((await failure(project.runObject(pipelineOf()))).message).toContain("not a folder that partitionBy made");
  expect(project.read("out/sales.parquet/mine.txt")).toBe("mine");
});

test.each([
  [{ file: "out.csv" }, {}, "applies only to an output with a Parquet file"],
  [{ file: ".", format: "parquet" }, {}, "sales.csv is inside ."],
  [{ partitionBy: "amount" }, {}, "amount is decimal"],
  [{}, { add: { region: "''" } }, "holds empty text"],
])("%j %j is refused", async (output, source, message) => {
  const error = await failure(makeProject({ "sales.csv": SALES }).runObject(pipelineOf(output, source)));
  expect(error.message).toContain(message);
});
