import { OnefoldError, toOnefoldError } from "../core/errors.js";
import type { Plan } from "../core/plan.js";
import type { Row, Summary } from "../core/summary.js";
import type { Run } from "./build-and-publish.js";
import { checkPlan } from "./check-plan.js";
import type { ContextOptions } from "./context.js";
import { Ledger, type TaskListener } from "./ledger.js";
import type { Notifier } from "./notify/notifier.js";
import type { StatefulRun } from "./stateful-run.js";

export interface PlanRunOptions extends ContextOptions {
  readonly onTask?: TaskListener;
  /** Marks the run in history as one that the scheduler started. */
  readonly scheduled?: boolean;
}

export interface RunResult {
  readonly summary: Summary;
  /** The rows of each output that sets `rows: true`, under the table's name. */
  readonly rows: Record<string, Row[]>;
}

/** A rerun with nothing to write never loads the engine. */
async function execute(run: Run): Promise<RunResult["rows"]> {
  const { stateful, options } = run;
  const reuse = await stateful?.reuse(options);
  options.signal?.throwIfAborted();
  if (stateful && reuse?.rewrites.length === 0) {
    await stateful.commit({}, async () => {});
    return {};
  }
  const { buildAndPublish, rewriteOutputs } = await import("./build-and-publish.js");
  return reuse ? rewriteOutputs(run, reuse) : buildAndPublish(run);
}

function failureOf(thrown: unknown, { committed, run }: Summary, plan: Plan, signal?: AbortSignal): OnefoldError {
  const { code, message } = signal?.aborted
    ? new OnefoldError("cancelled", "The run was cancelled.")
    : toOnefoldError(thrown);
  const outcome = committed
    ? `\nRun ${run} had already committed, so some outputs may be new. The next run publishes the rest.`
    : "";
  // Only a fault of our own keeps its cause, which could hold a secret.
  return new OnefoldError(
    code,
    plan.secrets.redact(message) + outcome,
    code === "internal" ? { cause: thrown } : undefined,
  );
}

async function notifierOf(plan: Plan, ledger: Ledger, signal?: AbortSignal): Promise<Notifier | undefined> {
  if (!plan.pipeline.alerts && !plan.pipeline.openLineage) return undefined;
  return new (await import("./notify/notifier.js")).Notifier(plan, ledger, signal);
}

/** Runs a plan. With `checking`, tries it on a few rows and writes nothing. A failure carries the summary. */
export async function runPlan(plan: Plan, options: PlanRunOptions = {}, checking: boolean = false): Promise<RunResult> {
  const ledger = new Ledger(plan, options.scheduled);
  if (options.onTask) ledger.listen(options.onTask);
  const notifier = checking ? undefined : await notifierOf(plan, ledger, options.signal);
  let stateful: StatefulRun | undefined;
  try {
    await checkPlan(plan);
    if (plan.state && !checking) stateful = new (await import("./stateful-run.js")).StatefulRun(plan, ledger);
    notifier?.started();
    const rows = await execute({ plan, options, ledger, stateful, checking });
    return { summary: ledger.close(), rows };
  } catch (thrown) {
    const error = failureOf(thrown, ledger.summary, plan, options.signal);
    error.summary = ledger.close(error);
    stateful?.saveProgress();
    throw error;
  } finally {
    await Promise.resolve(notifier?.ended(stateful?.last)).finally(() => stateful?.close());
  }
}
