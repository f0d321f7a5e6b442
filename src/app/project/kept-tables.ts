import { OnefoldError } from "../../core/errors.js";
import { suggestTable, tableNamesOf } from "../../core/graph.js";
import { nameList } from "../../core/sql.js";
import type { Summary } from "../../core/summary.js";
import { findColumn, ORDER, type Table } from "../../core/table.js";
import { formatCount, plural } from "../../core/words.js";
import { duckdbDialect } from "../../engines/duckdb/dialect.js";
import { parquetRelation } from "../../engines/duckdb/parquet.js";
import { collectRows } from "../../outputs/rows.js";
import { type KeptTable, type Manifest, readManifest, runFolder, tablePath } from "../../store/run-folder.js";
import { currentRun, findRun, listRuns } from "../../store/runs.js";
import { emptyTable } from "../../tables/rejects.js";
import { NotFoundError } from "./errors.js";
import { pageOf } from "./paging.js";
import type { InRun, Paging } from "./project.js";
import type { RunDetail, TablePage } from "./results.js";
import type { StateReader } from "./state-reader.js";

interface FoundTable {
  readonly summary: Summary;
  readonly kept: KeptTable;
  readonly table: Table;
  readonly failedSince?: number;
}

/** The rows that a run kept of a table, with `ORDER` counting from 0. */
export function keptTable(folder: string, name: string, { keptRows, columns, lineage }: KeptTable): Table {
  const all = [...columns, ...lineage];
  if (keptRows === 0) return { ...emptyTable(all, duckdbDialect), columns, lineage };
  const rows = parquetRelation(tablePath(folder, name));
  // The reader's own row number lets a filter skip row groups, but a column of that name hides it.
  const order = findColumn(all, "file_row_number") ? "row_number() OVER () - 1" : "file_row_number";
  const relation = `(SELECT ${nameList(all)}, ${order} AS ${ORDER} FROM ${rows})`;
  return { relation, rows: keptRows, columns, lineage, sorted: true };
}

export function runDetail(state: StateReader, run: number): RunDetail {
  const summary = Number.isSafeInteger(run) ? findRun(state.store(), run) : undefined;
  if (!summary) throw new NotFoundError(`${state.name} has no run ${run}.`);
  return { summary, manifest: summary.status === "running" ? undefined : readManifest(runFolder(state.folder, run)) };
}

/** After a failure, its rejects and violations are what is wanted; other tables come from the run that is current. */
function chosenRun(state: StateReader, name: string, { run }: InRun): { run: number; failedSince?: number } {
  if (run !== undefined) return { run };
  const current = currentRun(state.store())?.run;
  const last = listRuns(state.store(), 2).find(({ status }) => status !== "running")?.run;
  const tablesOf = (number?: number): Manifest["tables"] => (number && runDetail(state, number).manifest?.tables) || {};
  if (last === undefined || last <= (current ?? 0)) return { run: state.current().run as number };
  const onlyInLast = /\.(rejects|violations)$/.test(name) || !Object.hasOwn(tablesOf(current), name);
  if (current === undefined || (onlyInLast && Object.hasOwn(tablesOf(last), name))) return { run: last };
  return { run: current, failedSince: last };
}

function findTable(state: StateReader, name: string, options: InRun): FoundTable {
  const { run, failedSince } = chosenRun(state, name, options);
  const { summary, manifest } = runDetail(state, run);
  if (!manifest) {
    const cause =
      summary.status === "running" ? "it is still running" : "they were pruned, or it stopped before it kept any";
    throw new NotFoundError(`Run ${run} has no tables: ${cause}.`);
  }
  if (!Object.hasOwn(manifest.tables, name)) {
    const planned = manifest.nodes.flatMap(tableNamesOf);
    if (!planned.includes(name))
      throw new NotFoundError(`Run ${run} has no table ${name}. ${suggestTable(name, planned)}`);
    throw new NotFoundError(`Run ${run} stopped before it made ${name}: ${summary.error?.message ?? summary.status}`);
  }
  const kept = manifest.tables[name];
  return { summary, kept, failedSince, table: keptTable(runFolder(state.folder, run), name, kept) };
}

export async function showTable(state: StateReader, name: string, options: InRun & Paging): Promise<TablePage> {
  const { offset, limit } = pageOf(options);
  const { summary, kept, table, failedSince } = findTable(state, name, options);
  const rows = await collectRows(await state.engine(), {
    ...table,
    relation: `(SELECT * FROM ${table.relation} WHERE ${ORDER} >= ${offset} AND ${ORDER} < ${offset + limit})`,
    columns: [...table.columns, ...table.lineage],
  });
  const { columns, lineage, rows: total, keptRows } = kept;
  const { run, status } = summary as Required<Summary>;
  return { run, status, table: name, columns, lineage, total, kept: keptRows, offset, rows, failedSince };
}

/** A part of a table must never pass for all of it. */
export function wholeTable(state: StateReader, name: string, options: InRun): Table {
  const { summary, kept, table } = findTable(state, name, options);
  if (kept.keptRows === kept.rows) return table;
  throw new OnefoldError(
    "usage",
    `Run ${summary.run} kept only the first ${formatCount(kept.keptRows)} of ${plural(kept.rows, "row")} of ${name}. ` +
      `For them all, add { from: ${name}, file: FILE } to outputs and run again.`,
  );
}
