import { quoteName } from "../../core/sql.js";
import { LINEAGE, ORDER } from "../../core/table.js";
import type { LocalEngine } from "../../engines/duckdb/engine.js";
import type { RawTable } from "../source.js";
import { PART, ROW, type StageLoader } from "./stage-loader.js";

/** The staged records as a source's table. `files` names each part, for a source that has files. */
export async function sourceTable(
  loader: StageLoader,
  local: LocalEngine,
  files: readonly string[] = [],
): Promise<RawTable> {
  const { stage, node } = loader;
  const { literal } = local.dialect;
  const file = files.length > 1 ? `[${files.map(literal).join(", ")}][${PART} + 1]` : files.map(literal)[0];
  const lineage = `${literal(node.name)} AS _source, CAST(${file ?? "NULL"} AS VARCHAR) AS _file, ${ROW} AS _row`;
  const { relation, rows, columns } = await loader.load();
  const list = [...columns.map(({ name }) => quoteName(name)), lineage, ORDER].join(", ");
  const table = { relation: `(SELECT ${list} FROM ${relation})`, rows, columns, lineage: LINEAGE, sorted: true };
  const read = stage.rows + stage.rejected;
  if (stage.rejected === 0) return { table, read, rejects: [] };
  return { table, read, rejects: [await local.store(`SELECT ${lineage}, reason, raw FROM ${loader.rejects()}`)] };
}
