import { DataType, type Field, tableFromIPC, util } from "apache-arrow";
import { fromUnits } from "../../../core/decimal.js";
import type { Row } from "../../../core/summary.js";

function plainValue(value: unknown, { type }: Field): unknown {
  if (value === null) return null;
  if (DataType.isDecimal(type)) return fromUnits(BigInt(util.bigNumToString(value as never)), type.scale);
  return typeof value === "bigint" ? String(value) : value;
}

/** The rows of one Arrow stream, with big integers and decimals as strings. */
export function arrowRows(bytes: Uint8Array): Row[] {
  const table = tableFromIPC(bytes);
  const columns = table.schema.fields.map((field, at) => ({ field, values: table.getChildAt(at) }));
  return Array.from({ length: table.numRows }, (_, row) =>
    Object.fromEntries(columns.map(({ field, values }) => [field.name, plainValue(values?.get(row), field)])),
  ) as Row[];
}
