import type { Column, ColumnType } from "../../core/table.js";
import type { DescribedColumn } from "../engine.js";
import type { Field } from "./connect/messages.js";
import { sparkDialect } from "./dialect.js";

/** Spark holds JSON as text. A column's comment follows it through queries that only copy it, and so marks it. */
const JSON_MARK = "onefold:json";

const OUR_TYPES: Readonly<Record<string, ColumnType>> = {
  string: "text",
  long: "integer",
  double: "float",
  boolean: "boolean",
  date: "date",
  timestampNtz: "timestamp",
  timestamp: "timestamptz",
};

/** Which of our types holds a Spark type without loss. Text holds whatever has no closer one. */
export function describeField({ name, type: { kind = "", decimal }, metadata }: Field): DescribedColumn {
  if (kind === "string" && metadata.includes(JSON_MARK)) return { name, type: "json" };
  if (decimal) return { name, type: "decimal", scale: decimal.scale };
  if (OUR_TYPES[kind]) return { name, type: OUR_TYPES[kind] };
  if (["byte", "short", "integer"].includes(kind)) {
    return { name, type: "integer", convert: (value) => `CAST(${value} AS BIGINT)` };
  }
  if (["array", "struct", "map", "variant"].includes(kind)) {
    return { name, type: "json", convert: (value) => `to_json(${value}, map('ignoreNullFields', 'false'))` };
  }
  // Through text, so that the float 0.1 does not become 0.10000000149.
  if (kind === "float") return { name, type: "float", convert: (value) => `CAST(CAST(${value} AS STRING) AS DOUBLE)` };
  return { name, type: "text", convert: (value) => `CAST(${value} AS STRING)` };
}

export function backquoted(name: string): string {
  return `\`${name.replaceAll("`", "``")}\``;
}

/** The columns as the schema of files that Spark is to read. */
export function schemaOf(columns: readonly Column[]): string {
  const mark = ({ type }: Column): string => (type === "json" ? ` COMMENT '${JSON_MARK}'` : "");
  return columns.map((column) => `${backquoted(column.name)} ${sparkDialect.typeName(column)}${mark(column)}`).join();
}
