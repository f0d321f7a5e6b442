import { ORDER, RECORD_KEY, RECORD_SOURCE, type Table } from "../../../core/table.js";
import { withRecords } from "../../../engines/duckdb/matcher/matcher.js";
import { resourcesOf } from "../../../engines/resources.js";
import type { RecordBatch, RunOptions } from "../../../matching/index.js";
import { findDecided } from "../../../steps/resolve/decided.js";
import { decisionsInForce } from "../../../store/decisions.js";
import { POSITION } from "../../../store/resolve-files.js";
import type { ResolvedRun } from "../resolved-run.js";

/** Hands `work` what the run gave the matcher: its records, and the decisions that were in force then. */
export async function withRunRecords<Result>(
  run: ResolvedRun,
  work: (batch: RecordBatch, options: RunOptions) => Promise<Result>,
): Promise<Result> {
  const { columns, sources, revision } = run.resolution;
  const local = await run.engine();
  const values: Table = { relation: run.relation("records"), rows: run.records, columns, lineage: [], sorted: true };
  const named = `SELECT ${POSITION} AS ${ORDER}, source AS ${RECORD_SOURCE}, key AS ${RECORD_KEY}`;
  const names: Table = { ...values, relation: `(${named} FROM ${run.relation("members")})`, columns: [] };
  const { pairs } = await findDecided(local, { names, table: values }, decisionsInForce(run.store, run.step, revision));
  const job = {
    values,
    names,
    sources: sources.map(({ name }, index) => ({ name, index })),
    settings: run.model.settings,
    threads: resourcesOf().threads,
    signal: new AbortController().signal,
  };
  return (await withRecords(local, job, (batch, options) => work(batch, { ...options, decisions: pairs }))).result;
}
