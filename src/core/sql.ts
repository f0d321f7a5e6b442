import { type Column, ORDER, RECORD_KEY, RECORD_SOURCE, type Table } from "./table.js";

/** Every engine is set up to read double quotes as a name. */
export function quoteName(name: string): string {
  return `"${name.replaceAll('"', '""')}"`;
}

export function nameList(columns: readonly Pick<Column, "name">[], alias?: string): string {
  return columns.map(({ name }) => (alias ? `${alias}.${quoteName(name)}` : quoteName(name))).join(", ");
}

/** The names of what travels beside a table's own columns: lineage, record names and row order. */
export function carriedNames(table: Table): string[] {
  return [...table.lineage.map(({ name }) => name), ...(table.records ? [RECORD_SOURCE, RECORD_KEY] : []), ORDER];
}

/** The select list for `carriedNames`. */
export function carried(table: Table, alias?: string): string {
  return nameList(
    carriedNames(table).map((name) => ({ name })),
    alias,
  );
}

/** The select list for all that a row holds. An empty source may have no columns of its own. */
export function wholeRow(table: Table): string {
  return nameList([...table.columns, ...carriedNames(table).map((name) => ({ name }))]);
}

/** A query for the table's rows in their order. */
export function inOrder(table: Table, selectList: string = nameList(table.columns)): string {
  return `SELECT ${selectList} FROM ${table.relation}${table.sorted ? "" : ` ORDER BY ${ORDER}`}`;
}

export function countWhere(condition: string): string {
  return `count(*) FILTER (WHERE ${condition})`;
}
