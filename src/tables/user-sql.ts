import { nodeNameOf, type PlanNode } from "../core/graph.js";
import { nameList, quoteName } from "../core/sql.js";
import { namesIn, tableReferences } from "../core/sql-scan.js";
import { type Column, foldName, type Table } from "../core/table.js";
import type { DescribedColumn } from "../engines/engine.js";
import type { RunContext } from "./context.js";
import { checkTextComparisons } from "./text-comparisons.js";

/**
 * The user's SQL with each table name replaced by the table's rows. Lineage columns are there only
 * when the SQL names them, so that `*` means the table's own columns. `own` is the table that an expression is about.
 */
export async function bindTables(sql: string, node: PlanNode, context: RunContext, own?: Table): Promise<string> {
  const read = own ? [own] : [];
  const mentioned = namesIn(sql);
  let bound = sql;
  for (const { name, start, end, hasAlias } of tableReferences(sql).reverse()) {
    const input = node.inputs.find((each) => each.toLowerCase() === name);
    if (!input) continue;
    const table = await context.table(input);
    read.push(table);
    const lineage = table.lineage.filter((column) => mentioned.has(column.name) || table.columns.length === 0);
    const columns = [...table.columns, ...lineage];
    const alias = hasAlias ? "" : ` AS ${quoteName(input.slice(nodeNameOf(input).length + 1) || input)}`;
    bound = `${bound.slice(0, start)}(SELECT ${nameList(columns)} FROM ${table.relation})${alias}${bound.slice(end)}`;
  }
  await checkTextComparisons(sql, read, node.name, context);
  return bound;
}

/** The user's expression, safe to build into a query even if it ends in a comment. */
export async function bindExpression(sql: string, table: Table, node: PlanNode, context: RunContext): Promise<string> {
  return `(${await bindTables(sql, node, context, table)}\n)`;
}

/** The relation under the name that a node's expressions can call it by, which a subquery needs to refer to the row. */
export function namedRelation({ relation }: Table, node: PlanNode): string {
  const from = node.role === "step" ? node.spec.from : undefined;
  return `${relation} AS ${quoteName(from?.split(".").at(-1) ?? node.name)}`;
}

export function columnsUsedBy(sql: string, table: Table): Column[] {
  const mentioned = namesIn(sql);
  return table.columns.filter((column) => mentioned.has(foldName(column.name)));
}

/** A select list that gives every described column one of our types. */
export function convertedList(columns: readonly DescribedColumn[]): string {
  return columns
    .map(({ name, convert }) => (convert ? `${convert(quoteName(name))} AS ${quoteName(name)}` : quoteName(name)))
    .join(", ");
}

export function withoutConversion({ convert: _convert, ...column }: DescribedColumn): Column {
  return column;
}
