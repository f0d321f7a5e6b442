import { OnefoldError } from "../core/errors.js";
import type { TableKeys } from "../core/pipeline/table-keys.js";
import { quoteName } from "../core/sql.js";
import type { Finding, Row } from "../core/summary.js";
import { type Column, LINEAGE, ORDER, type Table } from "../core/table.js";
import { formatCount, plural } from "../core/words.js";
import type { Dialect, Engine } from "../engines/engine.js";

/** Rows set aside for one kind of cause. */
export interface Rejects {
  /** Has `_source`, `_file`, `_row`, `reason` as text, and `raw`: a JSON object of the row's values as they came. */
  readonly relation: string;
  readonly rows: number;
  /** For each decimal column, the exact sum of the values that could be read in these rows. */
  readonly totals?: Readonly<Record<string, string>>;
}

export const SAMPLE_ROWS = 5;

const REJECT_COLUMNS: readonly Column[] = [...LINEAGE, { name: "reason", type: "text" }, { name: "raw", type: "json" }];

/** A select list of `_source`, `_file` and `_row`, which are null for a table that has lost them. */
export function lineageList(table: Table, dialect: Dialect): string {
  const has = (name: string): boolean => table.lineage.some((column) => column.name === name);
  return LINEAGE.map((column) => (has(column.name) ? column.name : nullColumn(column, dialect))).join(", ");
}

export function nullColumn(column: Column, dialect: Dialect): string {
  return `CAST(NULL AS ${dialect.typeName(column)}) AS ${quoteName(column.name)}`;
}

/** The row's values as a JSON object of text. */
export function rawValues(table: Table, dialect: Dialect): string {
  return dialect.jsonObject(
    table.columns.map((column) => [column.name, dialect.asText(quoteName(column.name), column)]),
  );
}

/** Sets aside the table's rows that meet `condition`. `reason` is an SQL expression. */
export async function rejectWhere(engine: Engine, table: Table, condition: string, reason: string): Promise<Rejects> {
  const { dialect } = engine;
  const list = `${lineageList(table, dialect)}, ${reason} AS reason, ${rawValues(table, dialect)} AS raw`;
  return engine.store(`SELECT ${list} FROM ${table.relation} WHERE ${condition}`);
}

export function emptyTable(columns: readonly Column[], dialect: Dialect): Table {
  const list = [...columns, { name: ORDER, type: "integer" } as const].map((column) => nullColumn(column, dialect));
  return { relation: `(SELECT ${list.join(", ")} WHERE false)`, rows: 0, columns, lineage: [], sorted: true };
}

/** Stacks queries whose select lists follow `columns`, as a table that a run keeps whole. */
export async function reportTable(
  engine: Engine,
  columns: readonly Column[],
  queries: readonly string[],
  orderBy: string,
): Promise<Table> {
  if (queries.length === 0) return emptyTable(columns, engine.dialect);
  const stored = await engine.storeNumbered(`SELECT * FROM (${queries.join(" UNION ALL ")}) ORDER BY ${orderBy}`);
  return { ...stored, columns, lineage: [], keepWhole: true };
}

export function rejectsTable(engine: Engine, rejects: readonly Rejects[]): Promise<Table> {
  const queries = rejects.flatMap(({ relation, rows }) =>
    rows > 0 ? [`SELECT _source, _file, _row, reason, raw FROM ${relation}`] : [],
  );
  return reportTable(engine, REJECT_COLUMNS, queries, "_source NULLS LAST, _file NULLS LAST, _row NULLS LAST");
}

/** Where a row came from, such as `orders.csv row 12`. */
export function placeOfRow({ _source, _file, _row }: Row): string {
  return _row === null || _row === undefined ? String(_file ?? "a row") : `${_file ?? _source} row ${_row}`;
}

function allowedRejects({ maxRejects = 0 }: TableKeys, read: number): number {
  return typeof maxRejects === "number" ? maxRejects : Math.floor((read * Number.parseFloat(maxRejects)) / 100 + 1e-9);
}

/** Describes a table's rejects, with the error that they are if `maxRejects` does not allow so many of `read`. */
export async function judgeRejects(
  engine: Engine,
  name: string,
  keys: TableKeys,
  rejects: Table,
  read: number,
): Promise<{ finding: Finding; error?: OnefoldError }> {
  const samples = await engine.query(
    `SELECT _source, _file, _row, reason, raw FROM ${rejects.relation} ORDER BY ${ORDER} LIMIT ${SAMPLE_ROWS}`,
  );
  const examples = samples.map((row) => `\n  ${placeOfRow(row)}: ${row.reason}`).join("");
  const allowed = allowedRejects(keys, read);
  const finding = { code: "rejects", table: name, count: rejects.rows, samples };
  if (rejects.rows <= allowed) {
    return {
      finding: { ...finding, message: `${plural(rejects.rows, "row")} set aside in ${name}.rejects:${examples}` },
    };
  }
  const message =
    `${plural(rejects.rows, "row")} rejected${allowed ? `, and maxRejects allows ${formatCount(allowed)}` : ""}:${examples}\n` +
    `Correct the data, or ${allowed ? "raise" : "set"} maxRejects on ${name} to set such rows aside in ${name}.rejects.`;
  return { finding: { ...finding, message }, error: new OnefoldError("data", message) };
}
