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

/** For files that only Onefold reads. They come out about a tenth larger, in under half the time. */
export const QUICK_PARQUET = [
  "COMPRESSION lz4_raw",
  "DICTIONARY_SIZE_LIMIT 2048",
  "WRITE_BLOOM_FILTER false",
  "PARQUET_VERSION v2",
];

/** Writes a query's rows in order, and returns how many there were. */
export function writeParquet(
  local: LocalEngine,
  sql: string,
  path: string,
  options: readonly string[] = [],
): Promise<number> {
  const all = ["FORMAT parquet", "USE_TMP_FILE false", ...options];
  return local.execute(`COPY (${sql}) TO ${duckdbDialect.literal(path)} (${all.join(", ")})`);
}
