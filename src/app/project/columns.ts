import { OnefoldError } from "../../core/errors.js";
import { findColumn, foldName } from "../../core/table.js";
import { quoted, suggest } from "../../core/words.js";
import type { ResolvedRun } from "./resolved-run.js";

/** The step's name for a column, given that name or the one it has in a source. */
export function columnNamed({ step, resolution }: ResolvedRun, written: string): string {
  const { columns, aliases } = resolution;
  const alias = Object.entries(aliases).find(([name]) => foldName(name) === foldName(written));
  const name = findColumn(columns, written)?.name ?? alias?.[1];
  if (name !== undefined) return name;
  const known = columns.map((column) => column.name);
  throw new OnefoldError("usage", `${step} has no column ${quoted(written)}. ${suggest(written, known, "columns")}`);
}
