import type { Column } from "../core/table.js";
import type { Dialect } from "../engines/engine.js";
import { commonType, widen } from "./stack.js";

const DAY = "\\d{4}-\\d\\d-\\d\\d";
const WALL_TIME = `${DAY}([T ]\\d\\d:\\d\\d(:\\d\\d(\\.\\d{1,6}0*)?)?)?`;
const OFFSET = "(Z|[-+]\\d\\d(:?\\d\\d)?)";

export function isTime({ type }: Pick<Column, "type">): boolean {
  return ["date", "timestamp", "timestamptz"].includes(type);
}

/** 1.50 as 1.5, and 7.00 as 7. Text that is no such number stays. */
function withoutTrailingZeros(text: string, dialect: Dialect): string {
  return dialect.replaceAll(text, "^(-?\\d+)(?:\\.0+|(\\.\\d*[1-9])0+)$", "$1$2");
}

/** Without an exponent, wherever a decimal holds the same number. */
function plainFloat(value: string, dialect: Dialect): string {
  const text = dialect.asText(value, { type: "float" });
  const plain = `CAST(TRY_CAST(${text} AS DECIMAL(38, 19)) AS STRING)`;
  return `CASE WHEN CAST(${plain} AS DOUBLE) = ${value} THEN ${plain} ELSE ${text} END`;
}

/** SQL for a key's value as text that depends on the value alone, and not on the scale that other rows gave its column. */
export function keyText(value: string, column: Column, dialect: Dialect): string {
  if (column.type === "float") return withoutTrailingZeros(plainFloat(value, dialect), dialect);
  const text = dialect.asText(value, column);
  return column.type === "decimal" && column.scale ? withoutTrailingZeros(text, dialect) : text;
}

/** Text as `keyText` spells the same value of another type. Text that is no such value stays. */
function speltLike(text: string, other: Column, dialect: Dialect): string {
  if (other.type === "decimal" || other.type === "float") return withoutTrailingZeros(text, dialect);
  if (other.type === "boolean") return `lower(${text})`;
  if (other.type === "date") return dialect.replaceAll(text, `^(${DAY})[T ]00:00(:00(\\.0+)?)?$`, "$1");
  if (!isTime(other)) return text;
  const [type, instant] = [dialect.typeName(other), dialect.typeName({ type: "timestamptz" })];
  const cast = `TRY_CAST(${text} AS ${type})`;
  const wallTime = (other.type === "timestamptz" && dialect.laterInstant?.(cast)) || cast;
  const time = `CASE WHEN ${dialect.matches(text, `^${WALL_TIME}$`)} THEN ${wallTime}
    WHEN ${dialect.matches(text, `^${WALL_TIME}${OFFSET}$`)} THEN CAST(TRY_CAST(${text} AS ${instant}) AS ${type}) END`;
  return `coalesce(${dialect.asText(time, other)}, ${text})`;
}

/**
 * SQL for the text in which a value of `column`, one of `pair`, meets the same value of the other.
 * A typed column has forgotten how its values were written, so its own spelling must not decide.
 */
export function sharedKeyText(value: string, column: Column, pair: readonly Column[], dialect: Dialect): string {
  if (pair.every(isTime)) {
    const common = commonType(pair);
    return dialect.asText(widen(value, column, common, dialect), common);
  }
  const typed = pair.find(({ type }) => type !== "text");
  return typed && column.type === "text" ? speltLike(value, typed, dialect) : keyText(value, column, dialect);
}
