import { rm } from "node:fs/promises";
import { join } from "node:path";
import { OnefoldError } from "../../../core/errors.js";
import type { SourceNode } from "../../../core/graph.js";
import { nameList, quoteName } from "../../../core/sql.js";
import type { Finding } from "../../../core/summary.js";
import { type Column, foldName, LINEAGE, ORDER } from "../../../core/table.js";
import { plural } from "../../../core/words.js";
import type { Stored } from "../../../engines/engine.js";
import type { RunContext } from "../../../tables/context.js";
import type { Rejects } from "../../../tables/rejects.js";
import type { FileRows } from "../format.js";
import { directRelation } from "./direct.js";
import type { Layout } from "./layout.js";
import { NotPlainError, plainCast } from "./plain-casts.js";
import { cellName, csvRelation, trimmed } from "./scan.js";
import { Tidier } from "./tidy.js";

/** What the files of one source are read into. A column that is not text is cast as it is scanned. */
export interface Target {
  readonly columns: readonly Column[];
  readonly node: SourceNode;
  readonly context: RunContext;
}

export interface StoredRows extends FileRows {
  readonly stored: Stored;
  readonly warnings?: readonly Finding[];
}

/** `cellOf` gives the scanned cell of a column, or nothing if the file lacks it. */
async function storeCells(
  from: string,
  cellOf: (column: Column, position: number) => string | undefined,
  extra: readonly string[],
  { columns, context }: Target,
): Promise<Stored> {
  const list = columns.map((column, position) => {
    const cell = cellOf(column, position) ?? "CAST(NULL AS VARCHAR)";
    return `${column.type === "text" ? trimmed(cell) : plainCast(cell, column, position)} AS ${quoteName(column.name)}`;
  });
  return context.local.store(`SELECT ${[...list, ...extra].join(", ")} FROM ${from}`).catch((error) => {
    throw NotPlainError.from(error) ?? error;
  });
}

function rowsOf(
  layouts: readonly Layout[],
  stored: Stored,
  place: string,
  rejects: Rejects[],
  target: Target,
): StoredRows {
  const { columns, node, context } = target;
  const lineage = `${context.local.dialect.literal(node.name)} AS _source, ${place}, rowid AS ${ORDER}`;
  const relation = `(SELECT ${nameList(columns)}, ${lineage} FROM ${stored.relation})`;
  return {
    files: layouts.map(({ file }) => file.name),
    table: { ...stored, relation, columns, lineage: LINEAGE },
    read: stored.rows + (rejects[0]?.rows ?? 0),
    rejects,
    stored,
  };
}

/** DuckDB's complaint about a file's content, which tidying either mends or explains. */
function isIrregularity(error: unknown): boolean {
  return (
    error instanceof OnefoldError && !(error instanceof NotPlainError) && !["io", "cancelled"].includes(error.code)
  );
}

function scratchPath({ scratch, local }: RunContext): string {
  return join(scratch, `${local.newTableName()}.csv`);
}

/** Reads one file without tidying it, or gives nothing if it needs that. */
export async function storeDirectly(layout: Layout, target: Target): Promise<StoredRows | undefined> {
  const { node, context } = target;
  const spare = scratchPath(context);
  try {
    const from = await directRelation(layout, node.spec.encoding, spare);
    if (!from) return undefined;
    const cells = new Map(layout.names.map((name, at) => [foldName(name), cellName(at)]));
    const stored = await storeCells(from, ({ name }) => cells.get(foldName(name)), [], target).catch((error) => {
      if (!isIrregularity(error)) throw error;
    });
    const place = `${context.local.dialect.literal(layout.file.name)} AS _file, rowid + 1 AS _row`;
    // DuckDB has more than one way of losing every row without a word.
    return stored && stored.rows > 0 ? rowsOf([layout], stored, place, [], target) : undefined;
  } finally {
    await rm(spare, { force: true });
  }
}

/** Reads any files, however irregular, into one table. */
export async function storeTidied(layouts: readonly Layout[], target: Target): Promise<StoredRows> {
  const { columns, node, context } = target;
  const { local } = context;
  const tidier = new Tidier(
    scratchPath(context),
    columns.map(({ name }) => name),
    layouts[0].delimiter,
  );
  try {
    for (const layout of layouts) await tidier.add(layout, node.spec.encoding, context.signal);
    const scan = await tidier.kept.finish();
    const cells = ["_file", "_row", ...columns.map((_, at) => cellName(at))];
    const numbers = ["CAST(_file AS INTEGER) AS _file", "CAST(_row AS BIGINT) AS _row"];
    const store = (sequential: boolean): Promise<Stored> =>
      storeCells(csvRelation({ ...scan, sequential }, cells), (_, at) => cellName(at), numbers, target);
    const stored = await store(false).catch((error) => (isIrregularity(error) ? store(true) : Promise.reject(error)));

    const fileName = `[${layouts.map(({ file }) => local.dialect.literal(file.name)).join(", ")}][CAST(_file AS INTEGER) + 1]`;
    const rejects: Rejects[] = [];
    if (tidier.rejected.rows > 0) {
      const from = csvRelation(await tidier.rejected.finish(), ["_file", "_row", "reason", "raw"]);
      const list = `${local.dialect.literal(node.name)} AS _source, ${fileName} AS _file, ${numbers[1]}, reason, CAST(raw AS JSON) AS raw`;
      rejects.push(await local.store(`SELECT ${list} FROM ${from}`));
    }
    const rows = rowsOf(layouts, stored, `${fileName} AS _file, _row`, rejects, target);
    const { count, places } = tidier.short;
    const message = `${plural(count, "row has", "rows have")} fewer cells than the header, first at ${places[0]}. The missing cells are null.`;
    // The ledger checks the rows that the tidier wrote against those that DuckDB read.
    const read = tidier.kept.rows + tidier.rejected.rows;
    return {
      ...rows,
      read,
      warnings: count > 0 ? [{ code: "shortRows", table: node.name, message, count, samples: places }] : [],
    };
  } finally {
    await Promise.all([tidier.kept, tidier.rejected].map(({ path }) => rm(path, { force: true })));
  }
}
