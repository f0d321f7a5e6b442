// A first run beside reruns whose sources and settings are unchanged, and the fixed cost of keeping state.
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { formatCount } from "../src/core/words.js";
import type { Pipeline } from "../src/index.js";
import { freshFolder } from "./support/folders.js";
import { type Contender, onefold, race } from "./support/measure.js";
import { ordersWorkload } from "./support/orders.js";
import { sizesOr } from "./support/peers.js";
import { PEOPLE_FIELDS, peopleWorkload } from "./support/people.js";
import { figuresOf, printTable } from "./support/report.js";

function enriching(size: number): Pipeline {
  const data = ordersWorkload(size);
  const key = { customer_id: "employee_id" };
  return {
    sources: { orders: { file: join(data, "transactions.csv") }, staff: { file: join(data, "employees.csv") } },
    steps: { result: { join: { left: "orders", right: "staff", key, normalize: "digits" } } },
  };
}

function resolving(size: number): Pipeline {
  return {
    sources: { people: { file: join(peopleWorkload(size), "records.csv"), key: "id" } },
    steps: { result: { resolve: { from: "people", fields: PEOPLE_FIELDS } } },
  };
}

for (const size of sizesOr(1000, 1_000_000)) {
  for (const [work, pipelineFor] of Object.entries({ join: enriching, resolve: resolving })) {
    const folder = freshFolder("rerun");
    const pipeline = { ...pipelineFor(size), state: "state", outputs: [{ from: "result", file: "out.csv" }] };
    writeFileSync(join(folder, "onefold.yaml"), JSON.stringify(pipeline));
    const runAfter = (name: string, ...removed: string[]): Contender => ({
      name,
      command: onefold("run", "--json"),
      cwd: folder,
      prepare() {
        for (const path of removed) rmSync(join(folder, path), { recursive: true, force: true });
      },
    });
    const results = race(
      [runAfter("First run", "state", "out.csv"), runAfter("Unchanged"), runAfter("Output deleted", "out.csv")],
      size < 100_000 ? 15 : undefined,
    );
    const lines = results.map((result) => ({
      ...figuresOf(result),
      "Tables reused": JSON.parse(result.stdout).reused ? "yes" : "no",
      "Times as fast": (results[0].seconds / result.seconds).toFixed(1),
    }));
    printTable(`Rerun a ${work} of ${formatCount(size)} rows`, lines);
    rmSync(folder, { recursive: true });
  }
}
