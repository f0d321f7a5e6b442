import { OnefoldError, within } from "../core/errors.js";
import { nodeNameOf } from "../core/graph.js";
import { contractFindings } from "../core/summary.js";
import { plural } from "../core/words.js";
import type { RunContext } from "../tables/context.js";
import { buildNode } from "./build-node.js";
import type { Catalog } from "./catalog.js";
import type { Ledger } from "./ledger.js";

/**
 * Builds each table as soon as its inputs are there, so independent sources are read side by side.
 * A failure stops only what depends on it, and a broken contract stops nothing, so one run reports every cause.
 */
export async function walk(context: RunContext, catalog: Catalog, ledger: Ledger): Promise<void> {
  const building = new Map<string, Promise<void>>();
  for (const node of context.plan.nodes) {
    const inputs = Promise.all(node.inputs.map((input) => building.get(nodeNameOf(input))));
    const build = (): Promise<void> =>
      ledger.task(node.name, node.role, () => buildNode(node, context, catalog, ledger));
    building.set(
      node.name,
      inputs.then(() => within(node.name, build)),
    );
  }
  const outcomes = await Promise.allSettled(building.values());
  const failures = new Set<OnefoldError>(
    outcomes.flatMap((outcome) => (outcome.status === "rejected" ? [outcome.reason] : [])),
  );

  const broken = contractFindings(ledger.summary.violations, ledger.summary);
  if (broken.length > 0) {
    const rules = broken.map(({ table, message }) => `\n${table}: ${message}`).join("");
    failures.add(
      new OnefoldError("data", `${plural(broken.length, "contract rule is", "contract rules are")} broken.${rules}`),
    );
  }
  const [first] = failures;
  if (first)
    throw new OnefoldError(first.code, [...failures].map(({ message }) => message).join("\n"), { cause: first });
}
