import { OnefoldError } from "../../core/errors.js";
import { quoteName } from "../../core/sql.js";
import { type Column, ORDER, type Table } from "../../core/table.js";
import { quoted } from "../../core/words.js";
import type { LocalEngine } from "../../engines/duckdb/engine.js";
import { isTime } from "../../tables/key-text.js";

const UNIT_SECONDS: readonly (readonly [RegExp, number])[] = [
  [/^(s|secs?|seconds?)$/, 1],
  [/^(m|mins?|minutes?)$/, 60],
  [/^(h|hours?)$/, 3600],
  [/^(d|days?)$/, 86_400],
];

const ISO_START = /^(\d{4}-\d\d-\d\d)(?:([T ])(\d\d:\d\d:\d\d))?(.*)$/;

function earlierTime([, date, separator, time = "00:00:00", rest]: RegExpExecArray, lookback: string): string {
  const [, amount, unit = ""] = /^(\d+(?:\.\d+)?) ?([a-z]+)$/.exec(lookback) ?? [];
  const seconds = UNIT_SECONDS.find(([pattern]) => pattern.test(unit))?.[1];
  if (!seconds)
    throw new OnefoldError(
      "usage",
      `lookback is ${quoted(lookback)}, and the cursor is a time. Write it as in 90s, 15m, 2h or 3d.`,
    );
  const earlier = new Date(Date.parse(`${date}T${time}Z`) - Number(amount) * seconds * 1000).toISOString();
  return `${earlier.slice(0, 10)}${separator ? separator + earlier.slice(11, 19) : ""}${rest}`;
}

function earlierNumber([, whole, fraction = ""]: RegExpExecArray, lookback: string): string {
  if (/^\d+$/.test(lookback))
    return `${BigInt(whole) - BigInt(lookback)}${BigInt(whole) < BigInt(lookback) ? "" : fraction}`;
  throw new OnefoldError("usage", `lookback is ${quoted(lookback)}, and the cursor is a number. Write a whole number.`);
}

/** The watermark less `lookback`, in the watermark's own spelling, which is one that the source is sure to take. */
export function lookBack(watermark: string, lookback: string | undefined): string {
  if (lookback === undefined || lookback === "0") return watermark;
  const time = ISO_START.exec(watermark);
  if (time) return earlierTime(time, lookback);
  const number = /^(-?\d+)(\.\d+)?$/.exec(watermark);
  if (number) return earlierNumber(number, lookback);
  throw new OnefoldError(
    "usage",
    `lookback needs a cursor that is a number or an ISO date or time, not ${quoted(watermark)}.`,
  );
}

/** A source's rows before and after `columns`, each with its cursor column. `ORDER` pairs them. */
export interface CursorColumns {
  readonly raw: Table;
  readonly rawCursor: Column;
  readonly typed: Table;
  readonly cursor: Column;
}

/** The greatest cursor value, as the source spelt it. `fetchedFrom` is when the fetch began. */
export async function watermarkOf(
  local: LocalEngine,
  { raw, rawCursor, typed, cursor }: CursorColumns,
  fetchedFrom: Date,
): Promise<string | undefined> {
  const name = quoteName(cursor.name);
  // A later time, from a change during the fetch or a slip of the year, would hide changes that were not fetched.
  const believable = isTime(cursor)
    ? `isfinite(${name}) AND ${name} <= TIMESTAMPTZ '${fetchedFrom.toISOString()}'`
    : "true";
  const [row] = await local.query<{ watermark: string }>(
    `SELECT ${local.dialect.asText(quoteName(rawCursor.name), rawCursor)} AS watermark FROM ${raw.relation}
     WHERE ${ORDER} = (SELECT arg_max(${ORDER}, ${name}) FROM ${typed.relation} WHERE ${believable})`,
  );
  return row?.watermark;
}
