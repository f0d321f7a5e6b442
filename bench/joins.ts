// Times each kind of join, a skewed key and a full contract, at two sizes, to show that cost follows size.
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { JOIN_KINDS } from "../src/core/join-names.js";
import type { JoinSpec, StepSpec } from "../src/core/pipeline/step-schema.js";
import { formatCount } from "../src/core/words.js";
import type { Pipeline } from "../src/index.js";
import { freshFolder } from "./support/folders.js";
import { type Contender, onefold, race } from "./support/measure.js";
import { ordersWorkload } from "./support/orders.js";
import { sizesOr } from "./support/peers.js";
import { printTable } from "./support/report.js";

const joining = (settings: Partial<JoinSpec>): StepSpec => ({
  join: { left: "orders", right: "staff", key: { customer_id: "employee_id" }, normalize: "digits", ...settings },
});

const CONTRACT: StepSpec["contract"] = {
  required: ["customer_id"],
  unique: ["order_id", ["region", "order_id"]],
  values: { status: ["delivered", "open", "returned"] },
  range: { amount: { min: 0 } },
  pattern: { region: "^[A-Z][a-z]+$" },
  checks: { numbered: "order_id > 0" },
};

const WORK: Record<string, Record<string, StepSpec>> = {
  ...Object.fromEntries(JOIN_KINDS.map((how) => [`${how} join`, { result: joining({ how }) }])),
  "one key in half the rows": {
    skewed: { from: "orders", add: { customer_id: "CASE WHEN order_id % 2 = 0 THEN 1 ELSE customer_id END" } },
    result: joining({ left: "skewed" }),
  },
  "seven contract rules": { result: { from: "orders", contract: CONTRACT } },
};

const folder = freshFolder("joins");

function contender(name: string, size: number): Contender {
  const data = ordersWorkload(size);
  const columns = { order_id: "integer", customer_id: "integer", amount: "decimal" } as const;
  const pipeline: Pipeline = {
    sources: {
      orders: { file: join(data, "transactions.csv"), columns },
      staff: { file: join(data, "employees.csv") },
    },
    steps: WORK[name],
    outputs: [{ from: "result", file: "out.csv" }],
  };
  const file = `${name.replaceAll(" ", "-")}-${size}.yaml`;
  writeFileSync(join(folder, file), JSON.stringify(pipeline));
  return { name, command: onefold("run", file, "--full-refresh"), cwd: folder };
}

const sizes = sizesOr(200_000, 2_000_000);
const lines = Object.keys(WORK).map((name) => {
  const results = race(sizes.map((size) => contender(name, size)));
  const seconds = results.map((result, at) => [`Seconds, ${formatCount(sizes[at])} rows`, result.seconds.toFixed(2)]);
  return { "": name, ...Object.fromEntries(seconds) };
});
printTable("Joins and contracts", lines);
rmSync(folder, { recursive: true });
