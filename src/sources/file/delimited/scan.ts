import { LIMITS } from "../../../core/limits.js";
import { duckdbDialect } from "../../../engines/duckdb/dialect.js";
import { pathLiteral } from "../../../engines/duckdb/parquet.js";

const { literal } = duckdbDialect;

export interface Scan {
  readonly path: string;
  readonly delimiter: string;
  /** Lines before the first row. */
  readonly skip: number;
  /** The longest row in bytes, where that is known. */
  readonly longestRow?: number;
  /** One thread reads the file from its start, and so cannot mistake a line inside a cell for a row. */
  readonly sequential?: boolean;
}

const DEFAULT_LINE_BYTES = 2_000_000;

/**
 * DuckDB's reader, with every column as text and nothing left to guess but the line end, which it takes from the first
 * line. Told `new_line` as well as `strict_mode`, it silently finds no rows in a Windows file.
 */
export function csvRelation(scan: Scan, columns: readonly string[]): string {
  const { path, delimiter, skip, longestRow = 0, sequential = false } = scan;
  const lineBytes = Math.min(longestRow, LIMITS.rowBytes.most * 8) + 1024;
  const sizes = lineBytes > DEFAULT_LINE_BYTES ? `max_line_size = ${lineBytes}, buffer_size = ${lineBytes * 2},` : "";
  return `read_csv(${pathLiteral(path)}, auto_detect = false, hive_partitioning = false, compression = 'none',
    header = false, skip = ${skip}, delim = ${literal(delimiter)}, 
    quote = '"', escape = '"', comment = '', strict_mode = true, parallel = ${!sequential}, ${sizes}
    columns = {${columns.map((name) => `${name}: 'VARCHAR'`).join(", ")}})`;
}

/** The time that DuckDB takes to plan `trimmed` grows with the square of the number of columns. */
export const MOST_TRIMMED_COLUMNS = 500;

/** A cell less its outer spaces, or null. Testing the two ends costs far less than `trim` does. */
export function trimmed(cell: string, spaces: string): string {
  if (!spaces) return cell;
  const ends = [...spaces].flatMap((space) => [`prefix(${cell}, '${space}')`, `suffix(${cell}, '${space}')`]);
  return `CASE WHEN ${ends.join(" OR ")} THEN nullif(trim(${cell}, '${spaces}'), '') ELSE ${cell} END`;
}

export const cellName = (position: number): string => `c${position}`;
