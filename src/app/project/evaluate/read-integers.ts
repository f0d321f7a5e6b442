import type { LocalEngine } from "../../../engines/duckdb/engine.js";
import { numberReader, readColumns } from "../../../engines/duckdb/matcher/read-columns.js";

/** The named columns of a query, in its order, without an object for each row. None may hold a null. */
export async function readIntegers(local: LocalEngine, sql: string, columns: readonly string[]): Promise<Int32Array[]> {
  const stored = await local.store(sql);
  const arrays = columns.map(() => new Int32Array(stored.rows));
  const readers = columns.map((column, at) => numberReader(`CAST(${column} AS INTEGER)`, arrays[at]));
  await readColumns(local, { ...stored, columns: [], lineage: [] }, readers).finally(() => local.release(stored));
  return arrays;
}
