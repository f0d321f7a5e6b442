import type { SourceNode } from "../../../core/graph.js";
import { quoteName } from "../../../core/sql.js";
import { type Column, LINEAGE, ORDER, type Table } from "../../../core/table.js";
import type { Dialect, Scanned, SharedStorage } from "../../../engines/engine.js";
import type { RunContext } from "../../../tables/context.js";
import type { DataFile } from "../format.js";

export interface ClusterRead {
  readonly files: readonly DataFile[];
  readonly node: SourceNode;
  readonly context: RunContext;
  readonly storage: SharedStorage;
}

/** Gives just the rows that the format's own reader would, in the run's engine. Where it is unsure, it gives nothing. */
export type ClusterReader = (read: ClusterRead) => Promise<Table | undefined>;

/** A scan's `c0`, `c1` and so on as these columns, less the first `skipped` rows of each file. */
export function tableOfScan(
  { relation, rows }: Scanned,
  columns: readonly Column[],
  skipped: number,
  { files, node }: ClusterRead,
  { literal }: Dialect,
): Table {
  const list = [
    ...columns.map(({ name }, at) => `c${at} AS ${quoteName(name)}`),
    `${literal(node.name)} AS _source`,
    `array(${files.map(({ name }) => literal(name)).join(", ")})[__file] AS _file`,
    `__in_file + 1 - ${skipped} AS _row`,
    `__in_all - ${skipped} * (__file + 1) AS ${ORDER}`,
  ];
  return {
    relation: `(SELECT ${list.join(", ")} FROM ${relation} WHERE __in_file >= ${skipped})`,
    rows: rows.reduce((sum, count) => sum + count - skipped, 0),
    columns,
    lineage: LINEAGE,
    sorted: false,
  };
}
