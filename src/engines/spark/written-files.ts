import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { OnefoldError } from "../../core/errors.js";
import type { LocalEngine } from "../duckdb/engine.js";
import { pathLiteral } from "../duckdb/parquet.js";

/** A Parquet file that Spark wrote. */
export interface WrittenFile {
  readonly path: string;
  /** The number of the task that wrote it. Tasks are numbered in the order of the query's rows. */
  readonly partition: number;
  readonly rows: number;
}

/** The files of a folder in the order of their rows, counted from their footers, which spares the cluster a job. */
export async function writtenFiles(local: LocalEngine, folder: string): Promise<WrittenFile[]> {
  const names = (await readdir(folder)).filter((name) => /^part-\d+-.*\.parquet$/.test(name));
  if (names.length === 0) {
    throw new OnefoldError(
      "io",
      "What Spark wrote is not in engine.spark.staging. The cluster must share that folder.",
    );
  }
  const paths = names.map((name) => join(folder, name)).sort(new Intl.Collator("en", { numeric: true }).compare);
  const counted = await local.query<{ file_name: string; num_rows: string }>(
    `SELECT file_name, num_rows FROM parquet_file_metadata([${paths.map(pathLiteral).join(", ")}])`,
  );
  const rows = new Map(counted.map(({ file_name, num_rows }) => [file_name, Number(num_rows)]));
  return paths.map((path) => ({
    path,
    partition: Number.parseInt(path.slice(join(folder, "part-").length), 10),
    rows: rows.get(path) as number,
  }));
}

export const rowsIn = (files: readonly WrittenFile[]): number => files.reduce((sum, { rows }) => sum + rows, 0);

/** Spark's own record of a file's columns, as JSON. Given that, it needs no job to work them out. */
export async function sparkSchemaOf(local: LocalEngine, { path }: WrittenFile): Promise<string> {
  const [{ json }] = await local.query<{ json: string }>(
    `SELECT decode(value) AS json FROM parquet_kv_metadata(${pathLiteral(path)})
     WHERE key = 'org.apache.spark.sql.parquet.row.metadata'`,
  );
  return json;
}

/** Spark's rising id is a task's number above these bits, and a count of the task's rows below them. */
const ROW_BITS = 33n;

/** SQL that closes the gaps between tasks in a rising id, so that it counts rows from 0. */
export function denseId(id: string, files: readonly WrittenFile[]): string {
  const gaps: bigint[] = [];
  let before = 0n;
  for (const { partition, rows } of files) {
    while (gaps.length <= partition) gaps.push((BigInt(gaps.length) << ROW_BITS) - before);
    before += BigInt(rows);
  }
  if (gaps.length === 1) return id;
  return `${id} - array(${gaps.map((gap) => `${gap}L`).join(", ")})[CAST(shiftright(${id}, ${ROW_BITS}) AS INT)]`;
}
