import { OnefoldError } from "../../core/errors.js";
import type { SourceNode } from "../../core/graph.js";
import { toList } from "../../core/pipeline/table-keys.js";
import { quoteName } from "../../core/sql.js";
import { findColumn, foldName, requireColumn, requireOrderable, type Table } from "../../core/table.js";
import type { Produced, RunContext } from "../../tables/context.js";
import { totalsLeftOut } from "../../tables/totals.js";
import { type RawTable, rawNameOf, type SourceReader, typeRows } from "../source.js";
import { dropDeleted } from "./drop-deleted.js";
import { foldChanges } from "./fold-changes.js";
import { type KeptCopy, keepCopy } from "./kept-copy.js";
import { lookBack, watermarkOf } from "./watermark.js";

type Incremental = NonNullable<SourceNode["spec"]["incremental"]>;

/** A row is stamped when its transaction starts and seen when that commits, which can be after a later one's run. */
const POSTGRES_LOOKBACK = "1h";

/** Refuses settings with which changes could not be found or folded in. */
export function requireIncremental({ kind, spec }: SourceNode): void {
  const refuse = (fault: string): never => {
    throw new OnefoldError("usage", `incremental ${fault}`);
  };
  if (kind !== "postgres" && kind !== "http") refuse("applies only to a postgres or http source.");
  if (spec.key === undefined) refuse("needs key, to tell which row a change belongs to.");
  if (kind === "http" && !JSON.stringify(spec.http).includes("{cursor}")) {
    refuse('needs {cursor} in the request, as in params: { since: "{cursor}" }.');
  }
  for (const [name, sql] of Object.entries({ ...spec.add, ...spec.select })) {
    const isKey = toList(spec.key).some((each) => foldName(each) === foldName(name));
    if (isKey && ![name, quoteName(name)].map(foldName).includes(foldName(String(sql)))) {
      refuse(
        `needs a key that the source itself has, and ${name} is computed. Rename it under columns, or compute it in a step.`,
      );
    }
  }
}

function sinceOf({ kind }: SourceNode, { initial, lookback }: Incremental, watermark?: string): string | undefined {
  if (watermark === undefined) return initial?.toString();
  const usual = kind === "postgres" && /^\d{4}-/.test(watermark) ? POSTGRES_LOOKBACK : undefined;
  return lookBack(watermark, lookback?.toString() ?? usual);
}

const shapeOf = ({ columns }: Table): string => JSON.stringify(columns.map(({ name, type }) => [name, type]));

/** The whole source as it now stands, and how many rows it took to learn that. */
async function fetchWhole(
  read: SourceReader,
  node: SourceNode,
  context: RunContext,
  copy?: KeptCopy,
): Promise<{ raw: RawTable; fetched: number }> {
  const { spec } = node;
  const raw = await read(node, context, sinceOf(node, spec.incremental as Incremental, copy?.watermark));
  if (copy?.watermark === undefined) return { raw, fetched: raw.read };
  // Altering a table changes every row of it, and moves no cursor.
  if (node.kind === "postgres" && shapeOf(raw.table) !== shapeOf(copy.table)) return fetchWhole(read, node, context);
  if (raw.table.rows === 0)
    return { raw: { ...raw, table: copy.table, read: copy.rows + raw.read }, fetched: raw.read };
  const key = toList(spec.key).map((name) => rawNameOf(spec, name));
  const { table, replaced } = await foldChanges(context.local, copy.table, raw.table, key);
  return { raw: { ...raw, table, read: copy.rows - replaced + raw.read }, fetched: raw.read };
}

/** Applies `incremental.deleted` to the typed rows, and counts what it leaves out as filtered. */
export async function withoutDeleted(produced: Produced, node: SourceNode, context: RunContext): Promise<Produced> {
  const { table } = produced;
  const { incremental, key } = node.spec;
  if (!incremental?.deleted || table.rows === 0) return produced;
  if (node.kind === "http" && !findColumn(table.columns, incremental.deleted)) {
    // Many APIs send the mark only on a deleted record, so there may be none yet.
    const message = `No record has ${incremental.deleted}, so none counts as deleted. If that is as it should be, declare the column as optional.`;
    context.warn({ code: "incremental", table: node.name, message, count: 1, samples: [] });
    return produced;
  }
  const [mark, cursor, ...keyColumns] = [incremental.deleted, incremental.cursor, ...toList(key)].map((name) =>
    requireColumn(table, name, node.name),
  );
  const live = await dropDeleted(context.local, table, mark, keyColumns, cursor);
  return {
    ...produced,
    table: live,
    filteredTotals: await totalsLeftOut(context.local, table, live),
    figures: { ...produced.figures, filtered: table.rows - live.rows },
  };
}

/**
 * Fetches what has changed and folds it into the copy. The copy holds rows as they came, deleted ones too, and is
 * typed whole on every run, so the result and the ledger are those of reading the source in full.
 */
export async function readIncremental(
  read: SourceReader,
  node: SourceNode,
  context: RunContext,
  copy?: KeptCopy,
): Promise<Produced> {
  const incremental = node.spec.incremental as Incremental;
  const began = new Date();
  const { raw, fetched } = await fetchWhole(read, node, context, copy);
  // The raw rows are still needed, for the watermark and the copy.
  const produced = await typeRows({ ...raw, releasable: [] }, node, context);
  let watermark: string | undefined;
  if (produced.table.rows > 0) {
    watermark = await watermarkOf(
      context.local,
      {
        typed: produced.table,
        cursor: requireOrderable(requireColumn(produced.table, incremental.cursor, node.name), "incremental.cursor"),
        raw: raw.table,
        rawCursor: requireColumn(raw.table, rawNameOf(node.spec, incremental.cursor), node.name),
      },
      began,
    );
    // A lookback that does not suit the cursor fails this run, and not only the next.
    sinceOf(node, incremental, watermark);
  }
  await keepCopy(raw.table, watermark, node, context);
  return withoutDeleted({ ...produced, figures: { ...produced.figures, fetched } }, node, context);
}
