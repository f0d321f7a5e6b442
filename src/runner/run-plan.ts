import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { OnefoldError, toOnefoldError } from "../core/errors.js";
import type { Plan } from "../core/plan.js";
import type { Row, Summary } from "../core/summary.js";
import { LocalEngine } from "../engines/duckdb/engine.js";
import { type Resources, resourcesOf } from "../engines/resources.js";
import { type StagedOutputs, stageOutputs } from "../outputs/stage-outputs.js";
import type { RunContext, RunFlags } from "../tables/context.js";
import { Catalog } from "./catalog.js";
import { Ledger, type TaskListener } from "./ledger.js";
import type { StatefulRun } from "./stateful-run.js";
import { walk } from "./walk.js";

export interface PlanRunOptions extends RunFlags, Partial<Resources> {
  readonly signal?: AbortSignal;
  readonly onTask?: TaskListener;
}

export interface RunResult {
  readonly summary: Summary;
  /** The rows of each output that sets `rows: true`, under the table's name. */
  readonly rows: Record<string, Row[]>;
}

interface Run {
  readonly context: RunContext;
  readonly catalog: Catalog;
  readonly ledger: Ledger;
  readonly stateful?: StatefulRun;
}

async function buildAndPublish({ context, catalog, ledger, stateful }: Run): Promise<RunResult["rows"]> {
  await stateful?.finishInterrupted(context);
  try {
    await walk(context, catalog, ledger);
  } catch (error) {
    // The rejects and violations of a failed run are what the user needs next, but its own error comes first.
    await stateful?.keep(catalog, context).catch(() => {});
    throw error;
  }
  if (context.checking) return {};

  let staged: StagedOutputs | undefined;
  try {
    await ledger.task("outputs", "outputs", async () => {
      staged = await stageOutputs(context);
      ledger.summary.outputs = [...staged.figures];
      await stateful?.keep(catalog, context);
      return staged.figures.reduce((sum, { rows }) => sum + rows, 0);
    });
    const ready = staged as StagedOutputs;
    context.signal.throwIfAborted();
    await (stateful ? stateful.commit(ready) : ready.publish());
    return ready.rows;
  } catch (error) {
    if (!stateful?.committed) await staged?.discard();
    throw error;
  }
}

async function withEngines(
  plan: Plan,
  options: PlanRunOptions,
  checking: boolean,
  run: Omit<Run, "context">,
): Promise<RunResult["rows"]> {
  const { signal = new AbortController().signal } = options;
  const resources = resourcesOf(options);
  const scratch = mkdtempSync(join(tmpdir(), "onefold-"));
  let local: LocalEngine | undefined;
  try {
    local = await LocalEngine.open({ spillFolder: join(scratch, "spill"), timezone: plan.timezone, resources, signal });
    const read = new Set([...plan.nodes.flatMap(({ inputs }) => inputs), ...plan.outputs.map(({ from }) => from)]);
    const context: RunContext = {
      plan,
      engine: local,
      local,
      scratch,
      resources,
      signal,
      flags: options,
      state: run.stateful?.state,
      checking,
      isRead: (table) => read.has(table),
      table: (name) => run.catalog.table(name),
      warn: (finding) => run.ledger.note("warnings", finding),
    };
    return await buildAndPublish({ ...run, context });
  } finally {
    await local?.close();
    rmSync(scratch, { recursive: true, force: true });
  }
}

/** Runs a plan. With `checking`, tries it on a few rows and writes nothing. A failure carries the summary. */
export async function runPlan(plan: Plan, options: PlanRunOptions = {}, checking: boolean = false): Promise<RunResult> {
  const ledger = new Ledger(plan);
  if (options.onTask) ledger.listen(options.onTask);
  let stateful: StatefulRun | undefined;
  try {
    if (plan.state && !checking) stateful = new (await import("./stateful-run.js")).StatefulRun(plan.state, ledger);
    const rows = await withEngines(plan, options, checking, { catalog: new Catalog(), ledger, stateful });
    return { summary: ledger.close(), rows };
  } catch (thrown) {
    const { code, message } = options.signal?.aborted
      ? new OnefoldError("cancelled", "The run was cancelled.")
      : toOnefoldError(thrown);
    // Only a fault of our own keeps its cause, which could hold a secret.
    const error = new OnefoldError(
      code,
      plan.secrets.redact(message),
      code === "internal" ? { cause: thrown } : undefined,
    );
    error.summary = ledger.close(error);
    throw error;
  } finally {
    stateful?.close(ledger.summary);
  }
}
