import { inOrder, nameList } from "../core/sql.js";
import { ORDER } from "../core/table.js";
import { QUICK_PARQUET, writeParquet } from "../engines/duckdb/parquet.js";
import { type KeptTable, PREVIEW_ROWS, tablePath } from "../store/run-folder.js";
import type { RunContext } from "../tables/context.js";
import type { Catalog } from "./catalog.js";

async function keepTable(name: string, catalog: Catalog, folder: string, context: RunContext): Promise<KeptTable> {
  const table = await catalog.preview(name, PREVIEW_ROWS);
  const { rows, columns, lineage } = table;
  if (rows === 0) return { rows, keptRows: 0, columns, lineage };
  const list = nameList([...columns, ...lineage]);
  const first = `(${inOrder(table, `${list}, ${ORDER}`)} LIMIT ${PREVIEW_ROWS})`;
  const kept = await context.engine.toLocal(
    table.keepWhole ? table : { ...table, relation: first, records: undefined },
  );
  const keptRows = await writeParquet(context.local, inOrder(kept, list), tablePath(folder, name), QUICK_PARQUET);
  return { rows, keptRows, columns, lineage };
}

/** Writes the run's tables to its folder, and returns their entries for the manifest. */
export async function keepTables(
  catalog: Catalog,
  folder: string,
  context: RunContext,
): Promise<Record<string, KeptTable>> {
  const entries = await Promise.all(
    catalog.names().map(async (name) => [name, await keepTable(name, catalog, folder, context)] as const),
  );
  return Object.fromEntries(entries);
}
