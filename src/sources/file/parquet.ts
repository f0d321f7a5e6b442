import { type DuckDBType, DuckDBTypeId } from "@duckdb/node-api";
import { OnefoldError, toOnefoldError } from "../../core/errors.js";
import { LIMITS, pastLimit } from "../../core/limits.js";
import { quoteName } from "../../core/sql.js";
import { LINEAGE, ORDER, uniqueNames } from "../../core/table.js";
import { describeColumn } from "../../engines/duckdb/column-types.js";
import type { LocalEngine } from "../../engines/duckdb/engine.js";
import { parquetRelation } from "../../engines/duckdb/parquet.js";
import type { DescribedColumn } from "../../engines/engine.js";
import { withoutConversion } from "../../tables/user-sql.js";
import type { DataFile, FileRows, FormatReader } from "./format.js";

interface Leaf {
  readonly column: DescribedColumn;
  readonly sql: string;
}

/** Files with the same columns, which one query reads. */
interface Batch {
  readonly files: DataFile[];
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
  if (type.typeId === DuckDBTypeId.TIMESTAMP_NS)
    return [{ column: { name, type: "timestamp" }, sql: `CAST(${sql} AS TIMESTAMP)` }];
  const column = describeColumn(name, type);
  return [{ column, sql: column.convert?.(sql) ?? sql }];
}

async function batchOf(file: DataFile, local: LocalEngine): Promise<Batch> {
  const result = await local
    .withConnection((connection) => connection.run(`SELECT * FROM ${parquetRelation(file.path)} LIMIT 0`))
    .catch((error) => {
      const { code, message } = toOnefoldError(error);
      if (code === "cancelled") throw error;
      throw new OnefoldError(code === "io" ? code : "data", `${file.name} cannot be read as Parquet. ${message}`);
    });
  const types = result.columnTypes();
  const leaves = result.columnNames().flatMap((name, at) => leavesOf(name, quoteName(name), types[at]));
  if (leaves.length > LIMITS.columns.most) throw pastLimit("columns", file.name, "Export fewer columns.");
  return { files: [file], leaves, signature: JSON.stringify([result.columnNames(), types.map(String)]) };
}

async function readBatch({ files, leaves }: Batch, source: string, local: LocalEngine): Promise<FileRows> {
  const { literal } = local.dialect;
  const names = uniqueNames(leaves.map(({ column }) => column.name));
  const paths = files.map(({ path }) => path);
  const list = leaves.map(({ sql }, at) => `${sql} AS ${quoteName(names[at])}`).join(", ");
  const several = files.length > 1;
  const stored = await local.store(
    `SELECT ${list}${several ? ", file_index AS _file, file_row_number + 1 AS _row" : ""} FROM ${parquetRelation(paths)}`,
  );
  const place = several
    ? `[${files.map(({ name }) => literal(name)).join(", ")}][CAST(_file AS BIGINT) + 1] AS _file, _row`
    : `${literal(files[0].name)} AS _file, rowid + 1 AS _row`;
  const relation = `(SELECT ${names.map(quoteName).join(", ")}, ${literal(source)} AS _source, ${place}, rowid AS ${ORDER} FROM ${stored.relation})`;
  const columns = leaves.map(({ column }, at) => ({ ...withoutConversion(column), name: names[at] }));
  const table = { ...stored, relation, columns, lineage: LINEAGE };
  return { files: files.map(({ name }) => name), table, read: stored.rows, rejects: [] };
}

export const readParquet: FormatReader = async (files, node, { local }) => {
  const batches: Batch[] = [];
  for (const file of files) {
    const batch = await batchOf(file, local);
    const last = batches.at(-1);
    if (last?.signature === batch.signature) last.files.push(file);
    else batches.push(batch);
  }
  const parts: FileRows[] = [];
  for (const batch of batches) parts.push(await readBatch(batch, node.name, local));
  return parts;
};
