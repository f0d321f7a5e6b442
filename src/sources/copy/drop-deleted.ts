import { OnefoldError } from "../../core/errors.js";
import { nameList, quoteName } from "../../core/sql.js";
import { type Column, ORDER, type Table } from "../../core/table.js";
import { quoted } from "../../core/words.js";
import type { LocalEngine } from "../../engines/duckdb/engine.js";
import { keepWhere } from "../../tables/filter.js";
import { isTime } from "../../tables/key-text.js";

const YES = "(?i)^(true|t|yes|y|1|\\d{4}-\\d\\d-\\d\\d.*)$";
const NO = "(?i)^(false|f|no|n|0|)$";

/** SQL that is true for a row that `mark` says is deleted: a flag that is set, or a time of deletion. */
async function deletedCondition(local: LocalEngine, table: Table, mark: Column): Promise<string> {
  const name = quoteName(mark.name);
  if (isTime(mark)) return `${name} IS NOT NULL`;
  if (mark.type !== "text" && mark.type !== "json") return `coalesce(CAST(${name} AS BOOLEAN), false)`;
  const { matches } = local.dialect;
  const [unclear] = await local.query(
    `SELECT ${name} AS value FROM ${table.relation} WHERE NOT ${matches(name, YES)} AND NOT ${matches(name, NO)} LIMIT 1`,
  );
  if (!unclear) return `coalesce(${matches(name, YES)}, false)`;
  throw new OnefoldError(
    "data",
    `incremental.deleted needs a flag or a time, and ${mark.name} holds ${quoted(unclear.value)}. For a status, use where.`,
  );
}

/** Leaves out the deleted rows, and with each any earlier version of it that came in the same fetch. */
export async function dropDeleted(
  local: LocalEngine,
  table: Table,
  mark: Column,
  key: readonly Column[],
  cursor: Column,
): Promise<Table> {
  const newestFirst = `PARTITION BY ${nameList(key)} ORDER BY ${quoteName(cursor.name)} DESC NULLS LAST, ${ORDER} DESC`;
  const sameKey = key.map(({ name }) => `d.${quoteName(name)} = t.${quoteName(name)}`);
  const deleted = await deletedCondition(local, table, mark);
  const touched = `SELECT ${ORDER}, bool_or(${deleted}) OVER (${newestFirst}) AS __gone FROM ${table.relation} AS t
    WHERE EXISTS (SELECT 1 FROM ${table.relation} AS d WHERE ${deleted} AND ${sameKey.join(" AND ")})`;
  return keepWhere(local, table, `${ORDER} NOT IN (SELECT ${ORDER} FROM (${touched}) WHERE __gone)`);
}
