import { join } from "node:path";
import { OnefoldError } from "../../core/errors.js";
import { escapeTemplate } from "../../core/pipeline/interpolate.js";
import { quoteName } from "../../core/sql.js";
import { findColumn, LINEAGE } from "../../core/table.js";
import { listed } from "../../core/words.js";
import type { LocalEngine } from "../../engines/duckdb/engine.js";
import { parquetRelation } from "../../engines/duckdb/parquet.js";
import { makeScratch, removeScratch } from "../../store/leftovers.js";
import { run } from "../run.js";
import type { FileOptions } from "./project.js";

/** A file of answers or labels. Its relation has `_row`. */
export interface UserFile {
  readonly name: string;
  readonly relation: string;
  /** SQL for the text of the first of these columns that the file has, null where a cell is blank. */
  column(...names: string[]): string | undefined;
  /** The error for a file that lacks the columns that `needed` describes. */
  lacks(needed: string): OnefoldError;
}

/** Reads a file as a pipeline's source, and so in any format and dialect that a source may have. */
export async function withUserFile<Result>(
  local: LocalEngine,
  name: string,
  { encoding }: FileOptions,
  work: (file: UserFile) => Promise<Result>,
): Promise<Result> {
  const scratch = makeScratch();
  try {
    const copy = join(scratch, "labels.parquet");
    await run({
      sources: { labels: { file: escapeTemplate(name), encoding } },
      outputs: [{ from: "labels", file: escapeTemplate(copy), lineage: true }],
    });
    const relation = parquetRelation(copy);
    const columns = (await local.describe(`SELECT * FROM ${relation}`)).filter(
      (each) => !findColumn(LINEAGE, each.name),
    );
    return await work({
      name,
      relation,
      column(...names) {
        const found = names.map((each) => findColumn(columns, each)).find(Boolean);
        return found && `nullif(trim(${local.dialect.asText(quoteName(found.name), found)}), '')`;
      },
      lacks: (needed) =>
        new OnefoldError(
          "data",
          `${name} needs ${needed}. Its columns are: ${listed(columns.map((each) => each.name))}.`,
        ),
    });
  } finally {
    removeScratch(scratch);
  }
}
