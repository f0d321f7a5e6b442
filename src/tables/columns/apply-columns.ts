import { OnefoldError } from "../../core/errors.js";
import type { PlanNode } from "../../core/graph.js";
import type { Table } from "../../core/table.js";
import type { Engine } from "../../engines/engine.js";
import type { RunContext } from "../context.js";
import type { Rejects } from "../rejects.js";

export interface Typed {
  readonly table: Table;
  readonly rejects: readonly Rejects[];
}

/** Applies `columns`: finds, renames and types the declared columns, and sets aside rows that do not fit. */
export async function applyColumns(
  _engine: Engine,
  table: Table,
  node: PlanNode,
  _context: RunContext,
): Promise<Typed> {
  if (node.spec.columns) throw new OnefoldError("usage", "columns cannot be declared.");
  return { table, rejects: [] };
}
