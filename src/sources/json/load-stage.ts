import type { PlanNode } from "../../core/graph.js";
import { quoteName } from "../../core/sql.js";
import { type Column, LINEAGE, ORDER, uniqueNames } from "../../core/table.js";
import type { LocalEngine } from "../../engines/duckdb/engine.js";
import { pathLiteral } from "../../engines/duckdb/parquet.js";
import type { Stored } from "../../engines/engine.js";
import { nullColumn } from "../../tables/rejects.js";
import type { RawTable } from "../source.js";
import type { RecordStage } from "./record-stage.js";
import type { Spool } from "./spool.js";
import { stageColumns } from "./stage-columns.js";

/** Where a staged record came from. They borrow reserved names, so that no column can have them. */
export const PART = "_file";
export const ROW = "_row";

/** DuckDB's default, which also sets the size of its buffers. */
const USUAL_LINE_BYTES = 2_000_000;

function readSpool(spool: Spool, cells: readonly string[], longestLine: number): string {
  spool.flush();
  const columns = [`${PART}: 'BIGINT'`, `${ROW}: 'BIGINT'`, ...cells.map((cell) => `${cell}: 'VARCHAR'`)];
  const lineBytes = Math.max(USUAL_LINE_BYTES, longestLine + 1);
  return `read_csv(${pathLiteral(spool.path)}, columns = {${columns.join(", ")}}, auto_detect = false, header = false,
    delim = '\t', quote = '', escape = '', new_line = '\\n', null_padding = true, hive_partitioning = false,
    max_line_size = ${lineBytes}, buffer_size = ${4 * lineBytes})`;
}

/** With no records to show them, the columns are those that the pipeline declares. */
function declaredColumns({ spec }: PlanNode): Column[] {
  const names = Object.entries(spec.columns ?? {}).map(([name, as]) => (typeof as === "object" && as.from) || name);
  return uniqueNames([...new Set(names)]).map((name) => ({ name, type: "text" }));
}

/** Moves the staged records into the engine, in order, beside `PART`, `ROW` and `ORDER`. */
export async function loadStage(
  stage: RecordStage,
  node: PlanNode,
  local: LocalEngine,
): Promise<Stored & { columns: Column[] }> {
  const staged = stageColumns(stage);
  const declared = stage.rows === 0 ? declaredColumns(node) : [];
  const list = [
    PART,
    ROW,
    ...staged.map(({ column, value }) => `${value} AS ${quoteName(column.name)}`),
    ...declared.map((column) => nullColumn(column, local.dialect)),
  ];
  const cells = stage.namesakes.map((_, slot) => `c${slot}`);
  const from = readSpool(stage.lines, cells, stage.longestLine);
  const stored = await local.storeNumbered(`SELECT ${list.join(", ")} FROM ${from}`);
  stage.lines.remove();
  return { ...stored, columns: [...staged.map(({ column }) => column), ...declared] };
}

/** A relation with `PART`, `ROW`, `reason` and `raw`. */
export function stagedRejects({ rejectLines, longestLine }: RecordStage): string {
  const from = readSpool(rejectLines, ["reason", "raw"], longestLine);
  return `(SELECT ${PART}, ${ROW}, json_extract_string(reason, '$') AS reason, CAST(raw AS JSON) AS raw FROM ${from})`;
}

/** The staged records as a source's table. `files` names each part, for a source that has files. */
export async function sourceTable(
  stage: RecordStage,
  node: PlanNode,
  local: LocalEngine,
  files: readonly string[] = [],
): Promise<RawTable> {
  const { literal } = local.dialect;
  const file = files.length > 1 ? `[${files.map(literal).join(", ")}][${PART} + 1]` : files.map(literal)[0];
  const lineage = `${literal(node.name)} AS _source, CAST(${file ?? "NULL"} AS VARCHAR) AS _file, ${ROW} AS _row`;
  const { relation, rows, columns } = await loadStage(stage, node, local);
  const list = [...columns.map(({ name }) => quoteName(name)), lineage, ORDER].join(", ");
  const table = { relation: `(SELECT ${list} FROM ${relation})`, rows, columns, lineage: LINEAGE, sorted: true };
  const read = stage.rows + stage.rejected;
  if (stage.rejected === 0) return { table, read, rejects: [] };

  const rejects = await local.store(`SELECT ${lineage}, reason, raw FROM ${stagedRejects(stage)}`);
  return { table, read, rejects: [rejects] };
}
