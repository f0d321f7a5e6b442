import { type DuckDBType, DuckDBTypeId } from "@duckdb/node-api";
import type { ColumnType } from "../../core/table.js";
import type { DescribedColumn } from "../engine.js";

const Id = DuckDBTypeId;

const OUR_TYPES: Partial<Record<DuckDBTypeId, ColumnType>> = {
  [Id.VARCHAR]: "text",
  [Id.BIGINT]: "integer",
  [Id.DOUBLE]: "float",
  [Id.BOOLEAN]: "boolean",
  [Id.DATE]: "date",
  [Id.TIMESTAMP]: "timestamp",
  [Id.TIMESTAMP_TZ]: "timestamptz",
};

const SMALL_INTEGERS = [Id.TINYINT, Id.SMALLINT, Id.INTEGER, Id.UTINYINT, Id.USMALLINT, Id.UINTEGER];
const HUGE_INTEGERS = [Id.UBIGINT, Id.HUGEINT, Id.UHUGEINT];
const NESTED = [Id.LIST, Id.ARRAY, Id.STRUCT, Id.MAP];

function castTo(typeName: string): (value: string) => string {
  return (value) => `CAST(${value} AS ${typeName})`;
}

/** With no room for a digit before the point, DuckDB would spell 0.05 as `.05`, which is not a JSON number. */
function describeDecimal(name: string, width: number, scale: number): DescribedColumn {
  if (width > scale) return { name, type: "decimal", scale };
  if (scale === 38) return { name, type: "text", convert: (value) => `replace(CAST(${value} AS VARCHAR), '.', '0.')` };
  return { name, type: "decimal", scale, convert: castTo(`DECIMAL(38, ${scale})`) };
}

/** Which of our types holds a DuckDB type without loss. Text holds whatever has no closer one. */
export function describeColumn(name: string, type: DuckDBType): DescribedColumn {
  const id = type.typeId;
  if (type.alias === "JSON") return { name, type: "json" };
  if (type.typeId === Id.DECIMAL) return describeDecimal(name, type.width, type.scale);
  const ours = OUR_TYPES[id];
  if (ours) return { name, type: ours };
  if (SMALL_INTEGERS.includes(id)) return { name, type: "integer", convert: castTo("BIGINT") };
  if (HUGE_INTEGERS.includes(id)) return { name, type: "decimal", scale: 0, convert: castTo("DECIMAL(38, 0)") };
  if (NESTED.includes(id)) return { name, type: "json", convert: (value) => `to_json(${value})` };
  if (id === Id.TIMESTAMP_S || id === Id.TIMESTAMP_MS) return { name, type: "timestamp", convert: castTo("TIMESTAMP") };
  // Through text, so that the float 0.1 does not become 0.10000000149.
  if (id === Id.FLOAT) return { name, type: "float", convert: (value) => castTo("DOUBLE")(castTo("VARCHAR")(value)) };
  return { name, type: "text", convert: castTo("VARCHAR") };
}
