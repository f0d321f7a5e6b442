import { existsSync } from "node:fs";
import { readFile, writeFile } from "node:fs/promises";
import { OnefoldError } from "../../core/errors.js";
import { quoteName } from "../../core/sql.js";
import { type Column, ORDER, uniqueNames } from "../../core/table.js";
import { duckdbDialect } from "../../engines/duckdb/dialect.js";
import { POSITION } from "../../store/resolve-files.js";
import { isAmong } from "./members.js";
import type { ResolvedRun } from "./resolved-run.js";
import type { ReviewExport } from "./results.js";
import { answeredPlaces } from "./review-queue.js";
import { type ExportTarget, writeTable } from "./write-table.js";

const NO_TEXT = "CAST(NULL AS VARCHAR)";
const BYTE_ORDER_MARK = Buffer.from("\uFEFF");

/** The cells to fill in come first, and each of the left record's values stands beside the right one's. */
function sheetColumns({ resolution }: ResolvedRun): (Column & { readonly sql: string })[] {
  const values = resolution.columns.flatMap((column) =>
    ["left", "right"].map((side) => [
      `${side}_${column.name}`,
      duckdbDialect.asText(`${side}_record.${quoteName(column.name)}`, column),
    ]),
  );
  const cells = [
    ["decision", NO_TEXT],
    ["note", NO_TEXT],
    ["left", 'pair."left"'],
    ["right", 'pair."right"'],
    ["score", "round(CAST(pair.score AS DOUBLE), 3)"],
    ["reason", "pair.reason"],
    ...values,
  ];
  const names = uniqueNames(cells.map(([name]) => name));
  return cells.map(([, sql], at) => ({ name: names[at], type: names[at] === "score" ? "float" : "text", sql }));
}

export async function exportReview(run: ResolvedRun, target: ExportTarget, overwrite?: boolean): Promise<ReviewExport> {
  const { file } = target;
  if (!overwrite && existsSync(file)) {
    throw new OnefoldError(
      "usage",
      `${file} exists, and may hold answers. Choose another name, or replace it with --overwrite.`,
    );
  }
  const answered = await answeredPlaces(run);
  const keyed = run.resolution.sources.flatMap(({ name, keyed }) => (keyed ? [name] : []));
  const isKeyed = (side: string): string => isAmong(`split_part(pair."${side}", ':', 1)`, keyed);
  const columns = sheetColumns(run);
  const query = `SELECT ${columns.map(({ name, sql }) => `${sql} AS ${quoteName(name)}`).join(", ")} FROM ${run.onDisk("review")} AS pair
     JOIN ${run.onDisk("records")} AS left_record ON left_record.${POSITION} = pair._left_record
     JOIN ${run.onDisk("records")} AS right_record ON right_record.${POSITION} = pair._right_record
     WHERE NOT (${isAmong(`pair.${ORDER}`, answered)}) AND ${isKeyed("left")} AND ${isKeyed("right")}
     ORDER BY pair.${ORDER}`;
  const written = await writeTable(
    async (local) => ({ ...(await local.storeNumbered(query)), columns, lineage: [] }),
    target,
  );
  // Without the mark, Excel reads UTF-8 in the system's encoding, and garbles the very names to be compared.
  if (/\.[ct]sv$/i.test(file)) await writeFile(file, [BYTE_ORDER_MARK, await readFile(file)]);
  return { ...written, unkeyed: run.reviewPairs - answered.length - written.rows };
}
