import { setImmediate } from "node:timers/promises";
import { inspect } from "node:util";
import { messageOf, OnefoldError } from "../../core/errors.js";
import { pastLimit } from "../../core/limits.js";
import { countWhere, quoteName } from "../../core/sql.js";
import { findColumn, type Table } from "../../core/table.js";
import type { LocalEngine } from "../../engines/duckdb/engine.js";
import { countAll } from "../../engines/engine.js";
import type { SourceReader } from "../source.js";
import type { RecordStage } from "./record-stage.js";
import { RowText, Unfit } from "./row-text.js";
import { sourceTable } from "./source-table.js";
import { StageLoader } from "./stage-loader.js";
import { Excess, Malformed, OPEN_OBJECT } from "./syntax.js";

/** Between batches the event loop runs, so that a cancelled run stops. */
const BATCH_ROWS = 8192;

const ISO_INSTANT = "^\\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d:\\d\\d\\.\\d{3}Z$";

function stageRow(row: unknown, stage: RecordStage, texts: RowText): void {
  const { scanner } = stage;
  try {
    const size = scanner.load(texts.of(row as object));
    if (scanner.bytes[0] !== OPEN_OBJECT) throw new Unfit(`${inspect(row, { depth: 0 })} is not an object.`);
    scanner.record(0);
    stage.accept(size);
  } catch (error) {
    if (error instanceof Excess) {
      const remedy = error.limit === "jsonDepth" ? "Check that it does not contain itself." : "Leave some of it out.";
      throw pastLimit(error.limit, `Row ${stage.row + 1}`, remedy);
    }
    if (!(error instanceof Unfit || error instanceof Malformed)) throw error;
    const reason = error instanceof Unfit ? error.reason : "A string holds half of a surrogate pair.";
    stage.reject(reason, { row: inspect(row, { breakLength: Number.POSITIVE_INFINITY }) });
  }
}

/** Gives the type `timestamptz` to columns that hold nothing but `Date`s. */
async function typeDates(local: LocalEngine, table: Table, dateNames: ReadonlySet<string>): Promise<Table> {
  const candidates = [...dateNames].flatMap((name) => findColumn(table.columns, name) ?? []);
  const tests = candidates
    .filter(({ type }) => type === "text")
    .map(({ name }) => [name, countWhere(`NOT ${local.dialect.matches(quoteName(name), ISO_INSTANT)}`)]);
  if (tests.length === 0) return table;
  const others = await countAll(local, table.relation, Object.fromEntries(tests));
  const dates = Object.keys(others).filter((name) => others[name] === 0);
  if (dates.length === 0) return table;
  const casts = dates.map((name) => `CAST(${quoteName(name)} AS TIMESTAMPTZ) AS ${quoteName(name)}`);
  return {
    ...table,
    relation: `(SELECT * REPLACE (${casts.join(", ")}) FROM ${table.relation})`,
    columns: table.columns.map((column) => (dates.includes(column.name) ? { ...column, type: "timestamptz" } : column)),
  };
}

export const readRows: SourceReader = async (node, context) => {
  const { local, signal } = context;
  const rows = node.spec.rows as Iterable<unknown> | AsyncIterable<unknown>;
  const loader = new StageLoader(node, context);
  const { stage } = loader;
  const texts = new RowText();
  try {
    for await (const row of rows) {
      stageRow(row, stage, texts);
      if (stage.row % BATCH_ROWS === 0) await setImmediate();
      signal.throwIfAborted();
      loader.loadAhead();
    }
  } catch (error) {
    if (error instanceof OnefoldError) throw error;
    throw new OnefoldError("io", `Getting row ${stage.row + 1} failed: ${messageOf(error)}`, { cause: error });
  }
  const raw = await sourceTable(loader, local);
  return { ...raw, table: await typeDates(local, raw.table, texts.dateNames) };
};
