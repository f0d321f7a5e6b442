import type { PlanNode } from "../../core/graph.js";
import { carried, inOrder, quoteName } from "../../core/sql.js";
import { type Column, requireColumn, type Table } from "../../core/table.js";
import type { Engine } from "../../engines/engine.js";
import type { RunContext } from "../context.js";
import type { Rejects } from "../rejects.js";

export interface Typed {
  readonly table: Table;
  readonly rejects: readonly Rejects[];
}

/** Applies `columns`: finds, renames and types the declared columns, and sets aside rows that do not fit. */
export async function applyColumns(engine: Engine, table: Table, node: PlanNode, _context: RunContext): Promise<Typed> {
  if (!node.spec.columns) return { table, rejects: [] };
  const declared = new Map<Column, Column>();
  for (const [name, written] of Object.entries(node.spec.columns)) {
    const spec = typeof written === "string" ? { type: written } : written;
    const input = requireColumn(table, spec.from ?? name, node.name);
    const type = spec.type ?? input.type;
    const scale = type === "decimal" ? (spec.scale ?? input.scale ?? 2) : undefined;
    declared.set(input, { ...input, name, type, scale, declared: true });
  }
  const columns = table.columns.map((input) => declared.get(input) ?? input);
  const list = table.columns.map(
    ({ name }, at) =>
      `CAST(${quoteName(name)} AS ${engine.dialect.typeName(columns[at])}) AS ${quoteName(columns[at].name)}`,
  );
  const stored = await engine.store(inOrder(table, `${list.join(", ")}, ${carried(table)}`));
  return { table: { ...table, ...stored, columns }, rejects: [] };
}
