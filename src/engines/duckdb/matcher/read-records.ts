import { quoteName } from "../../../core/sql.js";
import { type Column, findColumn, ORDER, RECORD_KEY, RECORD_SOURCE } from "../../../core/table.js";
import { type RecordBatch, usedColumns } from "../../../matching/index.js";
import type { MatcherJob } from "../../matcher.js";
import { type Names, namedBatch } from "../../records/names.js";
import type { LocalEngine } from "../engine.js";
import { numberReader, readColumns, TextReader } from "./read-columns.js";

async function readNames(local: LocalEngine, { names, sources }: MatcherJob): Promise<Names> {
  const { rows } = names;
  const cases = sources.map(({ name }, at) => `WHEN ${local.dialect.literal(name)} THEN ${at}`);
  const source = `CAST(${sources.length > 1 ? `CASE ${RECORD_SOURCE} ${cases.join(" ")} END` : 0} AS USMALLINT)`;
  const keys = new TextReader(RECORD_KEY, "The key", rows);
  const read = { orders: new BigInt64Array(rows), sources: new Uint16Array(rows) };
  await readColumns(local, names, [keys, numberReader(ORDER, read.orders), numberReader(source, read.sources)]);
  return { ...read, keys: keys.column };
}

async function readValues(local: LocalEngine, { values, settings }: MatcherJob): Promise<RecordBatch["columns"]> {
  const readers = usedColumns(settings).map((name) => {
    const text = local.dialect.asText(quoteName(name), findColumn(values.columns, name) as Column);
    return new TextReader(text, name, values.rows);
  });
  if (readers.length > 0) await readColumns(local, values, readers);
  return Object.fromEntries(readers.map(({ name, column }) => [name, column]));
}

/** Moves the job's records out of DuckDB as buffers of bytes. */
export async function readRecords(local: LocalEngine, job: MatcherJob): Promise<{ batch: RecordBatch; names: Names }> {
  const [columns, names] = await Promise.all([readValues(local, job), readNames(local, job)]);
  return { batch: namedBatch(columns, names, job.sources), names };
}
