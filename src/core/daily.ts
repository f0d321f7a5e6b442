import { nodeNameOf, type PlanNode } from "./graph.js";
import { mentionsDate } from "./pipeline/interpolate.js";
import type { Plan } from "./plan.js";

/** Whether each business day has its own file, request or query, as with `sales-{date}.csv`. */
export function isDatedSource({ template }: Plan, name: string): boolean {
  const { file, postgres, http } = template.sources[name];
  return mentionsDate([file, postgres, http]);
}

/** Whether a table's rows depend on the business day. */
export function variesByDay(plan: Plan, table: string): boolean {
  const node = plan.nodes.find(({ name }) => name === nodeNameOf(table)) as PlanNode;
  if (node.role === "step") {
    if (mentionsDate(plan.template.steps?.[node.name])) return true;
  } else {
    const { text: _text, rows: _rows, ...settings } = plan.template.sources[node.name];
    if (settings.day !== undefined || mentionsDate(settings)) return true;
  }
  return node.inputs.some((input) => variesByDay(plan, input));
}

/** The positions of the outputs in which each business day takes the place of the one before. */
export function overwrittenOutputs(plan: Plan): number[] {
  return (plan.template.outputs ?? []).flatMap(({ file, postgres, mode = "replace" }, position) => {
    const isOnePlace = (file ?? postgres) !== undefined && mode === "replace" && !mentionsDate([file, postgres]);
    return isOnePlace && variesByDay(plan, plan.outputs[position].from) ? [position] : [];
  });
}

/** A resolve step that is fed by the day. An old day would retire its later entities, whose ids never return. */
export function dailyResolveStep(plan: Plan): string | undefined {
  return plan.nodes.find(({ kind, name }) => kind === "resolve" && variesByDay(plan, name))?.name;
}
