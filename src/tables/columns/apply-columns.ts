import { OnefoldError } from "../../core/errors.js";
import type { PlanNode } from "../../core/graph.js";
import { carried, quoteName } from "../../core/sql.js";
import type { Table } from "../../core/table.js";
import type { Engine } from "../../engines/engine.js";
import type { RunContext } from "../context.js";
import type { Rejects } from "../rejects.js";
import { convertRows } from "./convert-rows.js";
import { type Binding, bindColumns, declarationsOf } from "./declarations.js";
import { settleColumns } from "./settle-columns.js";

export interface Typed {
  readonly table: Table;
  readonly rejects: readonly Rejects[];
  /** Neither the table nor its rejects read the input any more. */
  readonly isCopy?: boolean;
}

/** Record names outlive their key's columns, but a column of another type is no longer that key. */
function followKey({ records }: Table, bindings: readonly Binding[]): Table["records"] {
  const keeps = ({ input, declaration }: Binding, name: string): boolean =>
    input?.name === name && (declaration?.type ?? input.type) === input.type;
  const key = records?.key.flatMap((name) => bindings.find((binding) => keeps(binding, name))?.name ?? []) ?? [];
  return records && { ...records, key: key.length === records.key.length ? key : [] };
}

/** Applies `columns`: finds, renames and types the declared columns, and sets aside rows that do not fit. */
export async function applyColumns(
  engine: Engine,
  input: Table,
  node: PlanNode,
  context: Pick<RunContext, "warn">,
): Promise<Typed> {
  const declarations = declarationsOf(node.spec);
  if (declarations.length === 0) return { table: input, rejects: [] };
  const bindings = bindColumns(input, declarations);
  const settled = await settleColumns(engine, input, bindings);
  const doubts = settled.flatMap(({ doubt }) => doubt ?? []);
  if (doubts.length > 0) throw new OnefoldError("data", doubts.join("\n"));
  for (const { reading } of settled) if (reading?.warning) context.warn({ ...reading.warning, table: node.name });

  const table = { ...input, columns: settled.map(({ column }) => column), records: followKey(input, bindings) };
  if (settled.some(({ reading }) => reading)) {
    const { rejects, ...rows } = await convertRows(engine, input, settled);
    return { table: { ...table, ...rows }, rejects, isCopy: true };
  }
  const list = settled.map(({ column, sql }) => `${sql} AS ${quoteName(column.name)}`);
  return {
    table: { ...table, relation: `(SELECT ${list.join(", ")}, ${carried(input)} FROM ${input.relation})` },
    rejects: [],
  };
}
