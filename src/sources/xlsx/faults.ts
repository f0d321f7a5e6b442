import type { TableKeys } from "../../core/pipeline/table-keys.js";
import { carried, quoteName } from "../../core/sql.js";
import { type Column, foldName } from "../../core/table.js";
import type { LocalEngine } from "../../engines/duckdb/engine.js";
import { declarationsOf } from "../../tables/columns/declarations.js";
import { lineageList } from "../../tables/rejects.js";
import type { FileRows } from "../file/format.js";

// A cell that has no trustworthy value travels through the CSV reader as text with a mark, so that its row keeps its
// number among the others. Here such rows are set aside.

/** A code point that Unicode reserves for a program's internal use. */
export const MARK = "\ufdd0";

const CAUSES = {
  error: "is an error in the workbook. Correct it there, or list it under the column's nulls",
  uncalculated: "is a formula that was never calculated. Open the workbook in a spreadsheet and save it",
  lostDigits:
    "has lost digits, as a spreadsheet keeps only 15. Enter it as text, or declare the column as float if it is a measure",
} as const;

export type Fault = keyof typeof CAUSES;

export function faulty(text: string, fault: Fault, reference: string): string {
  return [text, fault, reference].join(MARK);
}

function markPart({ name }: Column, position: 1 | 2 | 3): string {
  return `split_part(${quoteName(name)}, '${MARK}', ${position})`;
}

/** SQL for why the cell cannot be used, which is null if it can, or if its column's declaration allows for it. */
function reasonOf(column: Column, keys: TableKeys, { dialect: { literal } }: LocalEngine): string {
  const { type, nulls = [] } = declarationsOf(keys).find(({ from }) => foldName(from) === foldName(column.name)) ?? {};
  const causes = Object.entries(CAUSES)
    .filter(([fault]) => !(fault === "lostDigits" && type === "float"))
    .map(([fault, cause]) => `WHEN '${fault}' THEN ${literal(cause)}`);
  const shown = markPart(column, 1);
  const isNull = nulls.map((value) => `${shown} = ${literal(String(value))}`).join(" OR ") || "false";
  return `CASE WHEN contains(${quoteName(column.name)}, '${MARK}') AND NOT (${isNull})
    THEN ${literal(`${column.name}: "`)} || ${shown} || '" in cell ' || ${markPart(column, 3)} || ' '
      || CASE ${markPart(column, 2)} ${causes.join(" ")} END END`;
}

export async function setAsideFaults(local: LocalEngine, rows: FileRows, keys: TableKeys): Promise<FileRows> {
  const { table } = rows;
  const { dialect } = local;
  const texts = table.columns.filter(({ type }) => type === "text");
  if (texts.length === 0) return rows;
  const reason = `coalesce(${texts.map((column) => reasonOf(column, keys, local)).join(", ")})`;
  const plain = (column: Column): string => (texts.includes(column) ? markPart(column, 1) : quoteName(column.name));
  const raw = dialect.jsonObject(table.columns.map((column) => [column.name, dialect.asText(plain(column), column)]));
  const list = table.columns.map((column) => `${plain(column)} AS ${quoteName(column.name)}`).join(", ");
  const rejects = await local.store(
    `SELECT ${lineageList(table, dialect)}, ${reason} AS reason, ${raw} AS raw FROM ${table.relation} WHERE ${reason} IS NOT NULL`,
  );
  const kept = await local.store(`SELECT ${list}, ${carried(table)} FROM ${table.relation} WHERE ${reason} IS NULL`);
  return { ...rows, table: { ...table, ...kept }, rejects: [...rows.rejects, rejects] };
}
