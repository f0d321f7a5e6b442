import type { SourceNode } from "../core/graph.js";
import type { Table } from "../core/table.js";
import type { RunContext } from "../tables/context.js";
import type { Rejects } from "../tables/rejects.js";

/** A source's rows in the local engine, before `columns` applies. */
export interface RawTable {
  /** Has the lineage columns, and names made fit by `uniqueNames`. */
  readonly table: Table;
  /** Data rows met, counted by the reader: the table's and the rejects'. */
  readonly read: number;
  readonly rejects: readonly Rejects[];
}

/** `since` is for an incremental source: the least cursor value to fetch, spelt as the source spells it. */
export type SourceReader = (node: SourceNode, context: RunContext, since?: string) => Promise<RawTable>;
