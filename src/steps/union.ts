import { OnefoldError } from "../core/errors.js";
import type { StepNode } from "../core/graph.js";
import type { Produced, RunContext } from "../tables/context.js";
import { stackTables } from "../tables/stack.js";

export async function unionStep(node: StepNode, context: RunContext): Promise<Produced> {
  const names = node.spec.union as string[];
  const repeated = names.find((name, position) => names.indexOf(name) !== position);
  if (repeated) throw new OnefoldError("usage", `union lists ${repeated} twice, which would double its rows.`);

  const layers = await Promise.all(names.map(async (name) => ({ name, table: await context.table(name) })));
  const { table, drift } = await stackTables(context.engine, layers);
  for (const finding of drift) context.warn({ ...finding, table: node.name });
  return { table, figures: { bySource: Object.fromEntries(layers.map((layer) => [layer.name, layer.table.rows])) } };
}
