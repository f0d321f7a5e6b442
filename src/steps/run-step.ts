import type { StepNode } from "../core/graph.js";
import type { StepKind } from "../core/pipeline/step-schema.js";
import type { Produced, RunContext } from "../tables/context.js";
import { sqlStep } from "./sql.js";
import { unionStep } from "./union.js";

type Step = (node: StepNode, context: RunContext) => Promise<Produced>;

/** The larger steps load only when a pipeline uses them. */
const STEPS: Record<StepKind, () => Promise<Step>> = {
  from: async () => async (node, context) => ({
    table: { ...(await context.table(node.inputs[0])), keepWhole: false },
  }),
  union: async () => unionStep,
  unnest: async () => (await import("./unnest.js")).unnestStep,
  sql: async () => sqlStep,
  join: async () => (await import("./join/join.js")).joinStep,
  resolve: async () => (await import("./resolve/resolve.js")).resolveStep,
  match: async () => (await import("./match/match.js")).matchStep,
};

export async function runStep(node: StepNode, context: RunContext): Promise<Produced> {
  const step = await STEPS[node.kind]();
  return step(node, context);
}
