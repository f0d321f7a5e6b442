import type { PlanNode, SourceNode, StepNode } from "../core/graph.js";
import { ORDER } from "../core/table.js";
import { readSource } from "../sources/read-source.js";
import { runStep } from "../steps/run-step.js";
import { applyColumns } from "../tables/columns/apply-columns.js";
import { CHECKED_ROWS, type Produced, type RunContext } from "../tables/context.js";
import { keepWhere } from "../tables/filter.js";
import { type Rejects, rejectsTable } from "../tables/rejects.js";

async function rejectsFromLocal(rejects: Rejects, { engine, local }: RunContext): Promise<Rejects> {
  if (engine === local) return rejects;
  return { ...rejects, relation: (await engine.fromLocal(await rejectsTable(local, [rejects]))).relation };
}

async function produceSource(node: SourceNode, context: RunContext): Promise<Produced> {
  const { storage } = context.engine;
  const onCluster =
    storage && !context.checking
      ? await (await import("../sources/file/on-cluster/read-on-cluster.js")).readOnCluster(node, context, storage)
      : undefined;
  const produced = onCluster ?? (await readSource(node, context));
  const columns = produced.table.columns.map((column) => ({
    ...column,
    origins: [{ table: node.name, column: column.name }],
  }));
  const table = { ...produced.table, columns };
  if (onCluster) return { ...onCluster, table };
  const rejects = await Promise.all((produced.rejects ?? []).map((each) => rejectsFromLocal(each, context)));
  if (!context.checking) return { ...produced, table: await context.engine.fromLocal(table), rejects };
  const first = await keepWhere(context.local, table, `${ORDER} < ${CHECKED_ROWS}`);
  // The rows that are not tried count as filtered, so that a share of rejects is of all that were read.
  const filtered = (produced.figures?.filtered ?? 0) + table.rows - first.rows;
  return { table: await context.engine.fromLocal(first), rejects, figures: { filtered } };
}

async function produceStep(node: StepNode, context: RunContext): Promise<Produced> {
  const produced = await runStep(node, context);
  const typed = await applyColumns(context.engine, produced.table, node, context);
  const table = { ...typed.table, keepWhole: produced.table.keepWhole };
  return { ...produced, table, rejects: [...(produced.rejects ?? []), ...typed.rejects] };
}

/** A node's rows in the run's engine, with `columns` applied. */
export function produce(node: PlanNode, context: RunContext): Promise<Produced> {
  return node.role === "source" ? produceSource(node, context) : produceStep(node, context);
}
