import { isGzipped } from "../../core/file-format.js";
import type { LocalEngine } from "../../engines/duckdb/engine.js";
import type { OutputJob } from "../destination.js";

/** Options that write a query's one column of text as it is, a line for each row. */
export const BARE_LINES = "HEADER false, QUOTE '', ESCAPE ''";

/** Writes a query's rows with DuckDB's CSV writer, gzipped if the output's name says so. Returns the row count. */
export function copyText(
  local: LocalEngine,
  { spec }: OutputJob,
  sql: string,
  path: string,
  options: string,
): Promise<number> {
  const compression = isGzipped(spec.file as string) ? "gzip" : "none";
  return local.execute(
    `COPY (${sql}) TO ${local.dialect.literal(path)} (FORMAT csv, COMPRESSION ${compression}, USE_TMP_FILE false, ${options})`,
  );
}
