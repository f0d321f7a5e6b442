import { join } from "node:path";
import { OnefoldError } from "../../../core/errors.js";
import type { SourceNode } from "../../../core/graph.js";
import { nameList, quoteName } from "../../../core/sql.js";
import type { Finding } from "../../../core/summary.js";
import { type Column, LINEAGE, ORDER, type Table } from "../../../core/table.js";
import type { Stored } from "../../../engines/engine.js";
import type { RunContext } from "../../../tables/context.js";
import type { FileRows } from "../format.js";
import { NotPlainError, plainCast } from "./plain-casts.js";
import { trimmed } from "./scan.js";

/** What the files of one source are read into. A column that is not text is cast as it is scanned. */
export interface Target {
  readonly columns: readonly Column[];
  readonly node: SourceNode;
  readonly context: RunContext;
}

export interface StoredRows extends FileRows {
  readonly stored: Stored;
  readonly warnings: readonly Finding[];
}

export interface Cells {
  readonly relation: string;
  /** For each of the target's columns, its cell in the relation, or nothing if the file lacks it. */
  readonly names: readonly (string | undefined)[];
  /** The characters to trim. */
  readonly spaces: string;
  /** More items for the select list. */
  readonly extra?: readonly string[];
}

export function storeCells(
  { relation, names, spaces, extra = [] }: Cells,
  { columns, context }: Target,
): Promise<Stored> {
  const list = columns.map((column, position) => {
    const cell = names[position] ?? "CAST(NULL AS VARCHAR)";
    return `${column.type === "text" ? trimmed(cell, spaces) : plainCast(cell, column, position)} AS ${quoteName(column.name)}`;
  });
  return context.local.store(`SELECT ${[...list, ...extra].join(", ")} FROM ${relation}`).catch((error) => {
    throw NotPlainError.from(error) ?? error;
  });
}

/** `place` is the select list of `_file` and `_row`. */
export function tableOfCells(stored: Stored, place: string, { columns, node, context }: Target): Table {
  const lineage = `${context.local.dialect.literal(node.name)} AS _source, ${place}, rowid AS ${ORDER}`;
  return {
    ...stored,
    relation: `(SELECT ${nameList(columns)}, ${lineage} FROM ${stored.relation})`,
    columns,
    lineage: LINEAGE,
  };
}

/** DuckDB's complaint about a file's content. */
export function isIrregularity(error: unknown): boolean {
  return (
    error instanceof OnefoldError && !(error instanceof NotPlainError) && !["io", "cancelled"].includes(error.code)
  );
}

export function scratchPath({ scratch, local }: RunContext): string {
  return join(scratch, `${local.newTableName()}.csv`);
}
