import { toOnefoldError } from "../core/errors.js";
import type { Pipeline } from "../core/pipeline/schema.js";
import { type Plan, planOf } from "../core/plan.js";
import type { Summary } from "../core/summary.js";
import { type PlanRunOptions, type RunResult, runPlan } from "../runner/run-plan.js";

export interface RunOptions extends PlanRunOptions {
  /** The business day, as YYYY-MM-DD. Yesterday in the pipeline's time zone by default. */
  readonly date?: string;
  /** Where `${NAME}` is looked up. The process's environment by default. */
  readonly env?: Readonly<Record<string, string | undefined>>;
}

/** A variable that is not set at night is as much a failure as any, so it is alerted too. */
async function planOrAlert(pipeline: Pipeline, options: RunOptions): Promise<Plan> {
  try {
    return planOf(pipeline, options);
  } catch (error) {
    if (pipeline?.alerts)
      await (await import("./alert-unplanned.js")).alertUnplanned(pipeline, toOnefoldError(error), options);
    throw error;
  }
}

/** Runs a pipeline. A failed run throws an `OnefoldError` with its summary, and publishes nothing. */
export async function run(pipeline: Pipeline, options: RunOptions = {}): Promise<RunResult> {
  return runPlan(await planOrAlert(pipeline, options), options);
}

/** Validates a pipeline, reaches each source and tries every step on the first rows. Writes nothing. */
export async function check(pipeline: Pipeline, options: RunOptions = {}): Promise<Summary> {
  return (await runPlan(planOf(pipeline, options), options, true)).summary;
}
