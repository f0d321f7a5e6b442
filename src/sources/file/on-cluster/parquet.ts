import { quoteName } from "../../../core/sql.js";
import { uniqueNames } from "../../../core/table.js";
import { withoutConversion } from "../../../tables/user-sql.js";
import { batchesOf, type Leaf } from "../parquet.js";
import { type ClusterReader, tableOfScan } from "./cluster-reader.js";

/** A column at the top of the file that needs no more than widening. */
function isPlain({ column: { name, type, convert }, sql }: Leaf): boolean {
  return sql === quoteName(name) || (type === "integer" && sql === convert?.(quoteName(name)));
}

export const readParquetOnCluster: ClusterReader = async (read) => {
  const { files, context, storage } = read;
  const [batch, ...others] = await batchesOf(files, context.local);
  if (others.length > 0 || !batch.leaves.every(isPlain)) return undefined;
  const written = batch.leaves.map(({ column }) => withoutConversion(column));
  const scanned = await storage.scan({
    paths: files.map(({ path }) => path),
    columns: written,
    select: { list: written.map((_, at) => `c${at}`).join(", "), from: (rows) => rows },
  });
  if (!scanned?.rows.every((count, at) => count === batch.files[at].rows)) return undefined;
  const names = uniqueNames(written.map(({ name }) => name));
  const columns = written.map((column, at) => ({ ...column, name: names[at] }));
  return tableOfScan(scanned, columns, 0, read, context.engine.dialect);
};
