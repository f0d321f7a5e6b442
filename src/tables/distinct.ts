import { nameList, quoteName } from "../core/sql.js";
import type { Column, Table } from "../core/table.js";
import type { Engine } from "../engines/engine.js";

/** Below this many rows, asking for a column's range costs more than it saves. */
const LARGE = 200_000;
/** A bitmap is worth its memory while it has no more than this many bits for each row. */
const BITS_PER_ROW = 16n;
const MOST_BITS = 1_000_000_000n;

/** An aggregate that counts the rows beyond the first with each value of these columns. Rows with a null do not count. */
export async function repeatCount(engine: Engine, table: Table, columns: readonly Column[]): Promise<string> {
  const list = nameList(columns);
  const complete = columns.map(({ name }) => `${quoteName(name)} IS NOT NULL`).join(" AND ");
  const value = columns.length === 1 ? list : `CASE WHEN ${complete} THEN (${list}) END`;
  const { countDistinctBetween } = engine.dialect;
  if (countDistinctBetween && table.rows >= LARGE && columns.length === 1 && columns[0].type === "integer") {
    const [range] = await engine.query<Record<string, string | null>>(
      `SELECT min(${list}) AS low, max(${list}) AS high FROM ${table.relation}`,
    );
    const [low, high] = [BigInt(range.low ?? 0), BigInt(range.high ?? 0)];
    const isDense = high - low < MOST_BITS && high - low < BigInt(table.rows) * BITS_PER_ROW;
    if (isDense) return `count(${value}) - ${countDistinctBetween(value, low, high)}`;
  }
  return `count(${value}) - count(DISTINCT ${value})`;
}
