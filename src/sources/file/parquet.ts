import { type DuckDBType, DuckDBTypeId } from "@duckdb/node-api";
import { OnefoldError, toOnefoldError } from "../../core/errors.js";
import { LIMITS, pastLimit } from "../../core/limits.js";
import { countWhere, nameList, quoteName } from "../../core/sql.js";
import { LINEAGE, ORDER, uniqueNames } from "../../core/table.js";
import { describeColumn } from "../../engines/duckdb/column-types.js";
import type { LocalEngine } from "../../engines/duckdb/engine.js";
import { parquetRelation } from "../../engines/duckdb/parquet.js";
import { countAll, type DescribedColumn } from "../../engines/engine.js";
import { precisionWarning } from "../../tables/columns/reading.js";
import type { RunContext } from "../../tables/context.js";
import { withoutConversion } from "../../tables/user-sql.js";
import type { DataFile, FileRows, FormatReader } from "./format.js";

export interface Leaf {
  readonly column: DescribedColumn;
  readonly sql: string;
  /** For a time in nanoseconds: true where it has digits that a timestamp lacks. */
  readonly isCut?: string;
}

interface CountedFile extends DataFile {
  /** Its place among the rows of its batch, from 0. */
  readonly firstRow: number;
  readonly rows: number;
}

/** Files with the same columns, which one query reads. */
interface Batch {
  readonly files: CountedFile[];
  readonly leaves: readonly Leaf[];
  readonly signature: string;
}

/** A column, or the fields of a struct however deep, named as in `user__name`. */
function leavesOf(name: string, sql: string, type: DuckDBType): Leaf[] {
  if (type.typeId === DuckDBTypeId.STRUCT) {
    return type.entryNames.flatMap((field, at) =>
      leavesOf(`${name}__${field}`, `struct_extract_at(${sql}, ${at + 1})`, type.entryTypes[at]),
    );
  }
  // pandas writes every time in nanoseconds, though hardly any has digits there.
  if (type.typeId === DuckDBTypeId.TIMESTAMP_NS) {
    const rest = `((epoch_ns(${sql}) % 1000 + 1000) % 1000)`;
    const cut = `make_timestamp((epoch_ns(${sql}) - ${rest}) // 1000)`;
    return [{ column: { name, type: "timestamp" }, sql: cut, isCut: `${rest} > 0` }];
  }
  const column = describeColumn(name, type);
  return [{ column, sql: column.convert?.(sql) ?? sql }];
}

async function batchOf(file: DataFile, local: LocalEngine): Promise<Batch> {
  const relation = parquetRelation(file.path);
  const [shape, { rows }] = await Promise.all([
    local.withConnection((connection) => connection.run(`SELECT * FROM ${relation} LIMIT 0`)),
    countAll(local, relation, { rows: "count(*)" }),
  ]).catch((error) => {
    const { code, message } = toOnefoldError(error);
    if (code === "cancelled") throw error;
    throw new OnefoldError(code === "io" ? code : "data", `${file.name} cannot be read as Parquet. ${message}`);
  });
  const [names, types] = [shape.columnNames(), shape.columnTypes()];
  const leaves = names.flatMap((name, at) => leavesOf(name, quoteName(name), types[at]));
  if (leaves.length > LIMITS.columns.most) throw pastLimit("columns", file.name, "Export fewer columns.");
  return { files: [{ ...file, firstRow: 0, rows }], leaves, signature: JSON.stringify([names, types.map(String)]) };
}

function rowsIn(files: readonly CountedFile[]): number {
  const { firstRow, rows } = files[files.length - 1];
  return firstRow + rows;
}

/** SQL for a value of the file that `rowid` is in, as a binary search. */
function byFirstRow(files: readonly CountedFile[], value: (file: CountedFile) => string): string {
  if (files.length === 1) return value(files[0]);
  const [before, after] = [files.slice(0, files.length >> 1), files.slice(files.length >> 1)];
  return `CASE WHEN rowid < ${after[0].firstRow} THEN ${byFirstRow(before, value)} ELSE ${byFirstRow(after, value)} END`;
}

async function warnOfNanoseconds({ files, leaves }: Batch, table: string, context: RunContext): Promise<void> {
  const tests = leaves.flatMap(({ column, isCut }) => (isCut ? [[column.name, countWhere(isCut)]] : []));
  if (tests.length === 0) return;
  const counts = await countAll(
    context.local,
    parquetRelation(files.map(({ path }) => path)),
    Object.fromEntries(tests),
  );
  for (const [name, count] of Object.entries(counts))
    if (count > 0) context.warn({ ...precisionWarning(name), table, count });
}

async function readBatch({ files, leaves }: Batch, source: string, local: LocalEngine): Promise<FileRows> {
  const { literal } = local.dialect;
  const names = uniqueNames(leaves.map(({ column }) => column.name));
  const list = leaves.map(({ sql }, at) => `${sql} AS ${quoteName(names[at])}`).join(", ");
  const stored = await local.store(`SELECT ${list} FROM ${parquetRelation(files.map(({ path }) => path))}`);
  // The files' rows follow each other, so their counts tell which file a row is from.
  const place = (value: (file: CountedFile) => string): string => byFirstRow(files, value);
  const lineage = `${literal(source)} AS _source, ${place(({ name }) => literal(name))} AS _file, rowid + 1 - ${place(({ firstRow }) => `${firstRow}`)} AS _row`;
  const columns = leaves.map(({ column }, at) => ({ ...withoutConversion(column), name: names[at] }));
  const relation = `(SELECT ${nameList(columns)}, ${lineage}, rowid AS ${ORDER} FROM ${stored.relation})`;
  const table = { ...stored, relation, columns, lineage: LINEAGE };
  return { files: files.map(({ name }) => name), table, read: rowsIn(files), rejects: [] };
}

export async function batchesOf(files: readonly DataFile[], local: LocalEngine): Promise<Batch[]> {
  const batches: Batch[] = [];
  for (const file of files) {
    const batch = await batchOf(file, local);
    const last = batches.at(-1);
    if (last?.signature === batch.signature) last.files.push({ ...batch.files[0], firstRow: rowsIn(last.files) });
    else batches.push(batch);
  }
  return batches;
}

export const readParquet: FormatReader = async (files, node, context) => {
  const parts: FileRows[] = [];
  for (const batch of await batchesOf(files, context.local)) {
    await warnOfNanoseconds(batch, node.name, context);
    parts.push(await readBatch(batch, node.name, context.local));
  }
  return parts;
};
