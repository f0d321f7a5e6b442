import { OnefoldError, toOnefoldError } from "../core/errors.js";
import type { Plan } from "../core/plan.js";
import type { Row } from "../core/summary.js";
import { ORDER, type Table } from "../core/table.js";
import { parquetRelation } from "../engines/duckdb/parquet.js";
import { checkOutputs, finishOutputs, type StagedOutputs, stageOutputs } from "../outputs/stage-outputs.js";
import { carryIdleIds } from "../store/kept-ids.js";
import { noteTemporary } from "../store/leftovers.js";
import { type KeptTable, tablePath, writeManifest } from "../store/run-folder.js";
import { runsFolder } from "../store/state-folder.js";
import type { RunContext } from "../tables/context.js";
import { emptyTable } from "../tables/rejects.js";
import { Catalog } from "./catalog.js";
import { type ContextOptions, withContext } from "./context.js";
import { keepTables } from "./keep-tables.js";
import type { Ledger } from "./ledger.js";
import type { Reuse } from "./rerun/reuse.js";
import type { StatefulRun } from "./stateful-run.js";
import { walk } from "./walk.js";

export interface Run {
  readonly plan: Plan;
  readonly options: ContextOptions;
  readonly ledger: Ledger;
  readonly stateful?: StatefulRun;
  readonly checking: boolean;
}

type Rows = Record<string, Row[]>;

function inContext(run: Run, work: (context: RunContext, catalog: Catalog) => Promise<Rows>): Promise<Rows> {
  const catalog = new Catalog();
  return withContext({ ...run, catalog, state: run.stateful?.state }, async (context) => {
    await run.stateful?.recover((notes) => finishOutputs(notes, context));
    if (context.state) noteTemporary(runsFolder(context.state.store.folder), context.scratch);
    return work(context, catalog);
  });
}

/** Without a store there is no commit for a later run to finish, so a failure here can leave a mixture. */
async function publishAtOnce(staged: StagedOutputs): Promise<void> {
  try {
    await staged.publish();
  } catch (error) {
    const { code, message } = toOnefoldError(error);
    if (staged.figures.length < 2) throw error;
    throw new OnefoldError(code, `${message}\nPublishing had begun, so other outputs may already be new.`);
  }
}

/** Stages every output and has `keep` fill the run's folder. Only when both have worked does anything change. */
async function publish({ ledger, stateful }: Run, context: RunContext, keep?: () => Promise<void>): Promise<Rows> {
  let staged: StagedOutputs | undefined;
  try {
    await ledger.task("outputs", "outputs", async () => {
      const [staging, keeping] = await Promise.allSettled([stageOutputs(context), keep?.()]);
      if (staging.status === "rejected") throw staging.reason;
      staged = staging.value;
      if (keeping.status === "rejected") throw keeping.reason;
      ledger.summary.outputs.push(...staged.figures);
      for (const { from } of context.plan.outputs) ledger.outputColumns[from] = (await context.table(from)).columns;
      return staged.figures.reduce((sum, { rows }) => sum + rows, 0);
    });
    const ready = staged as StagedOutputs;
    context.signal.throwIfAborted();
    await (stateful ? stateful.commit(ready.note, () => ready.publish()) : publishAtOnce(ready));
    return ready.rows;
  } catch (error) {
    if (!ledger.summary.committed) await staged?.discard();
    throw error;
  }
}

export function buildAndPublish(run: Run): Promise<Rows> {
  return inContext(run, async (context, catalog) => {
    const keep = async (): Promise<void> => {
      if (!context.state) return;
      if (context.state.previous) carryIdleIds(context.state.previous.folder, context.state.folder, run.plan.pipeline);
      writeManifest(context.state.folder, {
        nodes: run.plan.nodes.map(({ name, role, kind, inputs }) => ({ name, role, kind, inputs })),
        tables: await keepTables(catalog, context.state.folder, context),
        sources: run.ledger.sourceColumns,
      });
    };
    try {
      await walk(context, catalog, run.ledger);
    } catch (error) {
      // The rejects and violations of a failed run are what the user needs next, but its own error comes first.
      await keep().catch(() => {});
      throw error;
    }
    if (!run.checking) return publish(run, context, keep);
    await checkOutputs(context);
    return {};
  });
}

function keptTable(path: string, { rows, columns, lineage }: KeptTable, { local }: RunContext): Table {
  if (rows === 0) return { ...emptyTable([...columns, ...lineage], local.dialect), columns, lineage };
  const relation = `(SELECT *, row_number() OVER () AS ${ORDER} FROM ${parquetRelation(path)})`;
  return { relation, rows, columns, lineage, sorted: true };
}

/** Writes some outputs again, from the tables that an earlier run kept. */
export function rewriteOutputs(run: Run, { earlier, manifest, rewrites }: Reuse): Promise<Rows> {
  const pipeline = { ...run.plan.pipeline, engine: undefined };
  return inContext({ ...run, plan: { ...run.plan, pipeline, outputs: rewrites } }, (context, catalog) => {
    for (const { from } of rewrites)
      catalog.add(from, keptTable(tablePath(earlier.folder, from), manifest.tables[from], context));
    return publish(run, context);
  });
}
