import { inOrder, quoteName } from "../core/sql.js";
import type { Json, Row } from "../core/summary.js";
import type { ColumnType, Table } from "../core/table.js";
import type { LocalEngine } from "../engines/duckdb/engine.js";

const SENT_AS_IS: readonly ColumnType[] = ["boolean", "float"];

/** A number where one holds the value exactly, and otherwise the text. */
function exactNumber(text: string): number | string {
  const number = Number(text);
  return Number.isSafeInteger(number) ? number : text;
}

async function jsonReader(): Promise<(text: string) => Json> {
  const { parse, isSafeNumber } = await import("lossless-json");
  return (text) => parse(text, null, (number) => (isSafeNumber(number) ? Number(number) : number)) as Json;
}

/** A table's rows as plain objects. Decimals, and integers that a number cannot hold, are strings. */
export async function collectRows(local: LocalEngine, table: Table): Promise<Row[]> {
  const list = table.columns.map((column) => {
    const name = quoteName(column.name);
    // The driver drops one U+FEFF from the start of any text that it decodes.
    if (column.type === "text") return `if(prefix(${name}, chr(65279)), chr(65279) || ${name}, ${name}) AS ${name}`;
    return `${SENT_AS_IS.includes(column.type) ? name : local.dialect.asText(name, column)} AS ${name}`;
  });
  const rows = await local.query(inOrder(table, list.join(", ")));
  for (const { name, type } of table.columns) {
    if (type !== "integer" && type !== "json") continue;
    const convert = type === "integer" ? exactNumber : await jsonReader();
    for (const row of rows) if (row[name] !== null) row[name] = convert(row[name] as string);
  }
  return rows;
}
