import type { Column, ColumnType } from "../../core/table.js";
import type { Dialect } from "../engine.js";
import { javaPattern } from "./java-pattern.js";

const TYPE_NAMES: Record<Exclude<ColumnType, "decimal">, string> = {
  text: "STRING",
  integer: "BIGINT",
  float: "DOUBLE",
  boolean: "BOOLEAN",
  date: "DATE",
  timestamp: "TIMESTAMP_NTZ",
  timestamptz: "TIMESTAMP_LTZ",
  json: "STRING",
};

/** Unicode's space separators, which are what the local engine trims. */
const SPACES = " \u00a0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u202f\u205f\u3000";

const literal = (text: string): string => `'${text.replace(/['\\]/g, "\\$&")}'`;
const regex = (pattern: string): string => literal(javaPattern(pattern));
const isoTimestamp = (value: string): string => `replace(CAST(${value} AS STRING), ' ', 'T')`;

function replaceAll(text: string, pattern: string, replacement: string): string {
  return `regexp_replace(${text}, ${regex(pattern)}, ${literal(replacement.replace(/\\|\$(?!\d)/g, "\\$&"))})`;
}

/** Java writes 1.0E7 and 1.0E-5 where outputs have 10000000.0 and 1e-05. */
function floatText(value: string): string {
  const text = `CAST(${value} AS STRING)`;
  const plain = replaceAll(`CAST(CAST(${value} AS DECIMAL(38, 22)) AS STRING)`, "(\\.\\d+?)0*$", "$1");
  const signed = replaceAll(replaceAll(text, "(?:\\.0)?E", "e"), "e(\\d)", "e+$1");
  return `CASE WHEN isnan(${value}) THEN 'nan' WHEN ${text} LIKE '%Infinity' THEN replace(${text}, 'Infinity', 'inf')
    WHEN ${text} NOT LIKE '%E%' THEN ${text} WHEN abs(${value}) >= 1e-4 AND abs(${value}) < 1e16 THEN ${plain}
    ELSE ${replaceAll(signed, "e-(\\d)$", "e-0$1")} END`;
}

function asText(value: string, { type }: Pick<Column, "type">): string {
  if (type === "text") return value;
  if (type === "float") return floatText(value);
  if (type === "timestamp") return isoTimestamp(value);
  if (type !== "timestamptz") return `CAST(${value} AS STRING)`;
  return `(${isoTimestamp(`timestampadd(MICROSECOND, unix_micros(${value}), TIMESTAMP_NTZ '1970-01-01')`)} || 'Z')`;
}

function jsonText(value: string, column: Pick<Column, "type">): string {
  const text = asText(value, column);
  if (column.type === "json") return `translate(${text}, '\\n\\r', '  ')`;
  if (["integer", "decimal", "boolean"].includes(column.type)) return text;
  const list = `to_json(array(${text}))`;
  const quoted = `CASE WHEN ${value} IS NOT NULL THEN substr(${list}, 2, length(${list}) - 2) END`;
  return column.type === "float" ? `CASE WHEN ${text} LIKE '%n%' THEN ${quoted} ELSE ${text} END` : quoted;
}

export const sparkDialect: Dialect = {
  literal,
  typeName: ({ type, scale = 0 }) => (type === "decimal" ? `DECIMAL(38, ${scale})` : TYPE_NAMES[type]),
  asText,
  laterInstant(cast) {
    // A few hours on, the zone has the offset that follows any change.
    const wallTime = `CAST(${cast} AS TIMESTAMP_NTZ)`;
    const later = `timestamp_micros(unix_micros(CAST(${wallTime} + INTERVAL 3 HOURS AS TIMESTAMP_LTZ)) - 10800000000)`;
    return `CASE WHEN CAST(${later} AS TIMESTAMP_NTZ) = ${wallTime} THEN ${later} ELSE ${cast} END`;
  },
  trim: (text) => `btrim(${text}, '${SPACES}')`,
  matches: (text, pattern) => `regexp_like(${text}, ${regex(pattern)})`,
  extract: (text, pattern, group) => `nullif(regexp_extract(${text}, ${regex(pattern)}, ${group}), '')`,
  replaceAll,
  jsonObject(entries) {
    const members = entries.map(([name, value]) => `${literal(name)}, ${value}`);
    return `to_json(named_struct(${members.join(", ")}), map('ignoreNullFields', 'false'))`;
  },
  parseJson: (text) => `CASE WHEN try_parse_json(${text}) IS NOT NULL THEN ${text} END`,
  jsonArray: (values) => `to_json(array(${values.join(", ")}))`,
  eachOf: (values) => `posexplode(array(${values.join(", ")})) AS (place, item)`,
  series: (first, last) => `explode(sequence(${first}, ${last}, 1))`,
  // The hash passes over a null, so each value says whether it is one.
  nth: (place, values) => `elt(CAST(${place} AS INT), ${values.join(", ")})`,
  fingerprint: (values) =>
    `shiftrightunsigned(xxhash64(${values.map((value) => `${value}, ${value} IS NULL`).join(", ")}), 1)`,
  valueAt: (end, value, rank) => `${end === "least" ? "min_by" : "max_by"}(${value}, ${rank})`,
  jsonList(value, column, rank) {
    const item = `CASE WHEN ${value} IS NOT NULL THEN struct(${rank} AS rank, ${jsonText(value, column)} AS item) END`;
    return `nullif('[' || array_join(sort_array(collect_list(${item})).item, ',') || ']', '[]')`;
  },
};
