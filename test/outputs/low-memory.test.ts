import { expect, test } from "vitest";
import { makeProject } from "../support/project.js";

const rows = (header, count, line) => [header, ...Array.from({ length: count }, (_, at) => line(at))].join("\n");

test("a join that outgrows memory writes the same rows in the same order", async () => {
  const project = makeProject({
    "sales.csv": rows("k,n,note", 600_000, (at) => `${(at * 7919) % 90_001},${at},sale number ${at}`),
    "staff.csv": rows("k,name", 100_000, (at) => `${20_000 + (at % 80_000)},employee number ${at}`),
  });
  const pipeline = (file) => ({
    sources: { sales: { file: "sales.csv", where: "_row % 9 > 0" }, staff: { file: "staff.csv" } },
    steps: { all: { join: { left: "sales", right: "staff", key: "k", how: "full", duplicates: "all" } } },
    outputs: [{ from: "all", file, lineage: true }],
  });
  const { summary } = await project.runObject(pipeline("roomy.csv"));
  await project.runObject(pipeline("tight.csv"), { memoryBytes: 160 * 2 ** 20, threads: 2 });
  expect(summary.tables.all.rows).toBeGreaterThan(600_000);
  expect(project.read("tight.csv") === project.read("roomy.csv")).toBe(true);
});
