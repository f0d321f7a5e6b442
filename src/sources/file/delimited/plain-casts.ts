import { messageOf, OnefoldError } from "../../../core/errors.js";
import type { TableKeys } from "../../../core/pipeline/table-keys.js";
import { type Column, type ColumnType, foldName } from "../../../core/table.js";
import { duckdbDialect } from "../../../engines/duckdb/dialect.js";
import { declarationsOf } from "../../../tables/columns/declarations.js";
import type { Layout } from "./layout.js";

// Most large files are written by programs, in the spelling that outputs use. Casting those columns during the scan
// saves holding them as text and reading them twice more. Any other spelling sends the column to `applyColumns`.

const PLAIN_SPELLINGS: Partial<Record<ColumnType, RegExp>> = {
  integer: /^(0|-?[1-9]\d{0,17})$/,
  decimal: /^-?(0|[1-9]\d{0,17})(\.\d{1,18})?$/,
  float: /^-?\d{1,30}(\.\d+)?(e[-+]?\d\d?)?$/,
  boolean: /^(true|false|True|False|TRUE|FALSE|t|f|1|0)$/,
  date: /^[12]\d{3}-\d\d-\d\d$/,
  timestamp: /^[12]\d{3}-\d\d-\d\d[T ]([01]\d|2[0-3]):[0-5]\d:[0-5]\d(\.\d{1,6})?$/,
  timestamptz: /^[12]\d{3}-\d\d-\d\dT([01]\d|2[0-3]):[0-5]\d:[0-5]\d(\.\d{1,6})?(Z|[-+](0\d|1[0-4]):[0-5]\d)$/,
};

/** A value of the column at `position` turned out not to be in the plain spelling. */
export class NotPlainError extends OnefoldError {
  readonly position: number;

  private constructor(position: number) {
    super("internal", `Column ${position} is not plain.`);
    this.position = position;
  }

  static from(error: unknown): NotPlainError | undefined {
    const position = /^Invalid Input Error: not plain (\d+)$/.exec(messageOf(error))?.[1];
    return position === undefined ? undefined : new NotPlainError(Number(position));
  }
}

/** The columns, each with its declared type where the sample has only the plain spelling of it. */
export function withPlainTypes(columns: readonly Column[], { names, sample }: Layout, keys: TableKeys): Column[] {
  const declarations = declarationsOf(keys);
  return columns.map((column) => {
    const [declared, ...others] = declarations.filter(({ from }) => foldName(from) === foldName(column.name));
    const plain = declared?.type && PLAIN_SPELLINGS[declared.type];
    if (!plain || others.length > 0 || declared.format || declared.nulls) return column;
    const position = names.indexOf(column.name);
    const values = sample.map((cells) => cells[position]).filter(Boolean);
    if (values.length === 0 || !values.every((value) => plain.test(value))) return column;
    const type = declared.type as ColumnType;
    const longest = Math.max(...values.map((value) => value.split(".")[1]?.length ?? 0));
    // In such a file a point may separate thousands, which only the whole column can tell.
    if (column.decimalComma && (type === "float" || (type === "decimal" && (declared.scale ?? longest) >= 3)))
      return column;
    return { name: column.name, type, scale: type === "decimal" ? (declared.scale ?? longest) : undefined };
  });
}

/** The cell as the column's type if it is in the plain spelling, or else null. DuckDB's own casts would round. */
export function plainValue(cell: string, column: Pick<Column, "type" | "scale">): string {
  const value = `TRY_CAST(${cell} AS ${duckdbDialect.typeName(column)})`;
  const tests: Partial<Record<ColumnType, string>> = {
    integer: `CAST(${value} AS VARCHAR) = ${cell}`,
    date: `${cell} LIKE '____-__-__' AND ${cell} >= '1' AND ${cell} < '3'`,
    decimal: duckdbDialect.matches(cell, `^-?\\d{1,18}${column.scale ? `(\\.\\d{1,${column.scale}})?` : ""}$`),
  };
  const spelling = PLAIN_SPELLINGS[column.type];
  const isPlain = tests[column.type] ?? (spelling ? duckdbDialect.matches(cell, spelling.source) : "false");
  return `CASE WHEN ${isPlain} THEN ${value} END`;
}

/** Like `plainValue`, but another spelling fails the query, for `NotPlainError` to recognise. */
export function plainCast(cell: string, column: Column, position: number): string {
  return `coalesce(${plainValue(cell, column)}, CASE WHEN ${cell} IS NOT NULL THEN error('not plain ${position}') END)`;
}
