import type { SourceNode } from "../core/graph.js";
import { foldName, type Table } from "../core/table.js";
import type { Stored } from "../engines/engine.js";
import { applyColumns } from "../tables/columns/apply-columns.js";
import { declarationsOf } from "../tables/columns/declarations.js";
import type { Produced, RunContext } from "../tables/context.js";
import type { Rejects } from "../tables/rejects.js";

/** A source's rows in the local engine, before `columns` applies. */
export interface RawTable {
  /** Has the lineage columns, and names made fit by `uniqueNames`. */
  readonly table: Table;
  /** Data rows met, counted by the reader: the table's and the rejects'. */
  readonly read: number;
  readonly rejects: readonly Rejects[];
  /** What can be freed once `columns` has copied the rows. */
  readonly releasable?: readonly Stored[];
}

/** `since` is for an incremental source: the least cursor value to fetch, spelt as the source spells it. */
export type SourceReader = (node: SourceNode, context: RunContext, since?: string) => Promise<RawTable>;

/** Gives a source's rows their declared columns. */
export async function typeRows(raw: RawTable, node: SourceNode, context: RunContext): Promise<Produced> {
  const typed = await applyColumns(context.local, raw.table, node, context);
  if (typed.isCopy) for (const stored of raw.releasable ?? []) await context.local.release(stored);
  return { table: typed.table, rejects: [...raw.rejects, ...typed.rejects], figures: { read: raw.read } };
}

/** What the source itself calls a column that `columns` may have renamed. */
export function rawNameOf(spec: SourceNode["spec"], name: string): string {
  return declarationsOf(spec).find((declared) => foldName(declared.name) === foldName(name))?.from ?? name;
}
