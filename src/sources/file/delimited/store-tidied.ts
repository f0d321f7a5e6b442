import { rm } from "node:fs/promises";
import { plural } from "../../../core/words.js";
import type { Stored } from "../../../engines/engine.js";
import type { Rejects } from "../../../tables/rejects.js";
import type { Layout } from "./layout.js";

import { cellName, csvRelation } from "./scan.js";
import { isIrregularity, type StoredRows, scratchPath, storeCells, type Target, tableOfCells } from "./store-cells.js";
import { Tidier } from "./tidy.js";

const FILE_INDEX = "CAST(_file AS INTEGER)";
const ROW = "CAST(_row AS BIGINT) AS _row";

async function storeKept(tidier: Tidier, target: Target): Promise<Stored> {
  const scan = await tidier.kept.finish();
  const names = target.columns.map((_, at) => cellName(at));
  const store = (sequential: boolean): Promise<Stored> => {
    const relation = csvRelation({ ...scan, sequential }, ["_file", "_row", ...names]);
    return storeCells({ relation, names, spaces: tidier.spaces, extra: [`${FILE_INDEX} AS _file`, ROW] }, target);
  };
  return store(false).catch((error) => (isIrregularity(error) ? store(true) : Promise.reject(error)));
}

async function storeRejected(
  tidier: Tidier,
  fileName: string,
  { node, context: { local } }: Target,
): Promise<Rejects[]> {
  if (tidier.rejected.rows === 0) return [];
  const relation = csvRelation({ ...(await tidier.rejected.finish()), sequential: true }, [
    "_file",
    "_row",
    "reason",
    "raw",
  ]);
  const lineage = `${local.dialect.literal(node.name)} AS _source, ${fileName} AS _file, ${ROW}`;
  return [await local.store(`SELECT ${lineage}, reason, CAST(raw AS JSON) AS raw FROM ${relation}`)];
}

/** Reads any files, however irregular, into one table. */
export async function storeTidied(layouts: readonly Layout[], target: Target): Promise<StoredRows> {
  const { columns, node, context } = target;
  const names = columns.map(({ name }) => name);
  const files = layouts.map(({ file }) => file.name);
  const fileName = `[${files.map(context.local.dialect.literal).join(", ")}][${FILE_INDEX} + 1]`;
  const tidier = new Tidier(scratchPath(context), names, layouts[0].delimiter);
  try {
    for (const layout of layouts) await tidier.add(layout, node.spec.encoding, context.signal);
    const { count, places } = tidier.short;
    const message = `${plural(count, "row has", "rows have")} fewer cells than the header, first at ${places[0]}. The missing cells are null.`;
    const stored = await storeKept(tidier, target);
    return {
      files,
      stored,
      table: tableOfCells(stored, `${fileName} AS _file, _row`, target),
      // The ledger then checks the rows that DuckDB read against those that the tidier wrote.
      read: tidier.kept.rows + tidier.rejected.rows,
      rejects: await storeRejected(tidier, fileName, target),
      warnings: count > 0 ? [{ code: "shortRows", table: node.name, message, count, samples: places }] : [],
    };
  } finally {
    await Promise.all([tidier.kept, tidier.rejected].map(({ path }) => rm(path, { force: true })));
  }
}
