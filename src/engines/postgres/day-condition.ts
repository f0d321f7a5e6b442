import pg from "pg";
import { addDays } from "../../core/business-day.js";
import type { LocalEngine } from "../duckdb/engine.js";
import { literal } from "./session.js";

const { DATE, TIMESTAMP, TIMESTAMPTZ } = pg.types.builtins;

/**
 * The instants at which the day and the next one begin, by the local engine's time zone rules, so that the server's
 * cannot disagree. They are searched for, because where clocks change at midnight it happens twice or not at all.
 */
async function dayInstants(local: LocalEngine, date: string): Promise<string[]> {
  const midnight = `TIMESTAMPTZ '${date} 00:00:00+00'`;
  const text = (instant: string): string => local.dialect.asText(instant, { type: "timestamptz" });
  const [{ first, next }] = await local.query<{ first: string; next: string }>(
    `SELECT ${text(`min(t) FILTER (WHERE t::DATE >= DATE '${date}')`)} AS first,
            ${text(`min(t) FILTER (WHERE t::DATE > DATE '${date}')`)} AS next
     FROM range(${midnight} - INTERVAL 24 HOUR, ${midnight} + INTERVAL 48 HOUR, INTERVAL 15 MINUTE) AS quarters(t)`,
  );
  return [first, next];
}

/** A condition, which an index can serve, that the column falls on `date`. Nothing if it is no date or timestamp. */
export async function dayCondition(
  local: LocalEngine,
  column: string,
  typeId: number,
  date: string,
): Promise<string | undefined> {
  if (![DATE, TIMESTAMP, TIMESTAMPTZ].includes(typeId)) return undefined;
  const [first, next] = typeId === TIMESTAMPTZ ? await dayInstants(local, date) : [date, addDays(date, 1)];
  return `${column} >= ${literal(first)} AND ${column} < ${literal(next)}`;
}
