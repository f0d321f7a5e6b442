import type { Column, ColumnType } from "../../core/table.js";
import type { Dialect } from "../engine.js";

const TYPE_NAMES: Record<Exclude<ColumnType, "decimal">, string> = {
  text: "VARCHAR",
  integer: "BIGINT",
  float: "DOUBLE",
  boolean: "BOOLEAN",
  date: "DATE",
  timestamp: "TIMESTAMP",
  timestamptz: "TIMESTAMPTZ",
  json: "JSON",
};

function literal(text: string): string {
  // A NUL would end the statement's text.
  const quoted = `'${text.replaceAll("'", "''")}'`;
  return text.includes("\0") ? `(${quoted.replaceAll("\0", "' || chr(0) || '")})` : quoted;
}

/** A decimal of up to this many digits is a 64-bit integer, which prints in under half the time. */
const NARROW_DIGITS = 18;

const isoTimestamp = (value: string): string => `replace(CAST(${value} AS VARCHAR), ' ', 'T')`;

/** A value as JSON text on one line. Unlike `to_json`, it keeps every digit of a long number. */
export function jsonText(value: string, column: Pick<Column, "type" | "scale">): string {
  const text = duckdbDialect.asText(value, column);
  // Inside JSON text a line break can only be white space.
  if (column.type === "json") return `replace(replace(${text}, chr(10), ' '), chr(13), ' ')`;
  if (column.type === "float") return `CASE WHEN isfinite(${value}) THEN ${text} ELSE '"' || ${text} || '"' END`;
  if (column.type === "text") return `CAST(to_json(${value}) AS VARCHAR)`;
  return ["integer", "decimal", "boolean"].includes(column.type) ? text : `'"' || ${text} || '"'`;
}

export const duckdbDialect: Dialect = {
  literal,
  typeName: ({ type, scale = 0 }) => (type === "decimal" ? `DECIMAL(38, ${scale})` : TYPE_NAMES[type]),
  asText(value, { type, scale = 0 }) {
    if (type === "text") return value;
    if (type === "decimal" && scale < NARROW_DIGITS) {
      return `coalesce(CAST(TRY_CAST(${value} AS DECIMAL(${NARROW_DIGITS}, ${scale})) AS VARCHAR), CAST(${value} AS VARCHAR))`;
    }
    if (type === "timestamp") return isoTimestamp(value);
    if (type === "timestamptz") {
      // An infinite instant has no epoch.
      return `coalesce(${isoTimestamp(`make_timestamp(epoch_us(${value}))`)} || 'Z', CAST(${value} AS VARCHAR))`;
    }
    return `CAST(${value} AS VARCHAR)`;
  },
  trim: (text) => `trim(${text})`,
  matches: (text, pattern) => `regexp_matches(${text}, ${literal(pattern)})`,
  extract: (text, pattern, group) => `nullif(regexp_extract(${text}, ${literal(pattern)}, ${group}), '')`,
  replaceAll: (text, pattern, replacement) =>
    `regexp_replace(${text}, ${literal(pattern)}, ${literal(replacement.replace(/\$(\d)/g, "\\$1"))}, 'g')`,
  jsonObject: (entries) => `json_object(${entries.map(([name, value]) => `${literal(name)}, ${value}`).join(", ")})`,
  parseJson: (text) => `CASE WHEN json_valid(${text}) THEN CAST(${text} AS JSON) END`,
  jsonArray: (values) => `CAST(json_array(${values.join(", ")}) AS VARCHAR)`,
  countDistinctBetween: (value, low, high) =>
    `coalesce(bit_count(bitstring_agg(${value}, ${low}::BIGINT, ${high}::BIGINT)), 0)`,
  eachOf: (values) => `unnest(range(${values.length})) AS place, unnest([${values.join(", ")}]) AS item`,
  series: (first, last) => `unnest(generate_series(${first}, ${last}))`,
  nth: (place, values) => `[${values.join(", ")}][${place}]`,
  fingerprint: (values) => `CAST(hash(${values.join(", ")}) >> 1 AS BIGINT)`,
  valueAt: (end, value, rank) => `${end === "least" ? "arg_min_null" : "arg_max_null"}(${value}, ${rank})`,
  jsonList: (value, column, rank) =>
    `CAST('[' || string_agg(${jsonText(value, column)}, ',' ORDER BY ${rank}) || ']' AS JSON)`,
};
