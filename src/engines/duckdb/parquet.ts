import { duckdbDialect } from "./dialect.js";
import type { LocalEngine } from "./engine.js";

/** A path as an SQL literal that DuckDB's readers take as itself, though they treat every path as a glob. */
export function pathLiteral(path: string): string {
  return duckdbDialect.literal(path.replace(/[*?[]/g, "[$&]"));
}

/** A relation over Parquet files that Onefold wrote. */
export function parquetRelation(paths: string | readonly string[]): string {
  return `read_parquet([${[paths].flat().map(pathLiteral).join(", ")}], hive_partitioning = false)`;
}

/** Writes a query's rows in order, and returns how many there were. */
export function writeParquet(local: LocalEngine, sql: string, path: string): Promise<number> {
  return local.execute(`COPY (${sql}) TO ${duckdbDialect.literal(path)} (FORMAT parquet, USE_TMP_FILE false)`);
}
