import type { TablePage, Written } from "../../app/project/results.js";
import type { Json } from "../../core/summary.js";
import { formatCount, plural } from "../../core/words.js";
import { gridLines, oneLine } from "../grid.js";
import { paintData } from "../terminal.js";

const NUMBER_TYPES = ["integer", "decimal", "float"];
const NEVER_CUT = ["entity_id", "previous_id", "left", "right", "key", "reason"];

function cellText(value: Json): string | null {
  if (value === null) return null;
  return typeof value === "object" ? JSON.stringify(value) : String(value);
}

/** Rejects and violations start with where each row came from, and only its number differs. */
const isOfRejects = (columns: TablePage["columns"]): boolean => columns[0]?.name === "_source";

function caption({ table, run, status, total, kept, rows, failedSince }: TablePage, limitedByRun: boolean): string {
  const count = rows.length < total ? `${formatCount(rows.length)} of ${plural(total, "row")}` : plural(total, "row");
  return [
    `${table}: ${count} in run ${run}${status === "succeeded" ? "" : ` (${status})`}.`,
    ...(limitedByRun ? [`A run keeps the first ${formatCount(kept)} of this table; add an output for them all.`] : []),
    ...(failedSince ? [`Run ${failedSince} has failed since; --run ${failedSince} shows how far it got.`] : []),
  ].join(" ");
}

export function tableLines(page: TablePage, withLineage?: boolean): string[] {
  const columns = withLineage ? [...page.columns, ...page.lineage] : page.columns;
  const grid = gridLines(
    page.rows.map((row) => columns.map(({ name }) => cellText(row[name]))),
    {
      header: columns.map(({ name }) => name),
      alignRight: columns.flatMap(({ type }, at) => (NUMBER_TYPES.includes(type) ? [at] : [])),
      narrowest: 20,
      label: isOfRejects(columns) ? columns.findIndex(({ name }) => name === "_row") : 0,
      whole: columns.flatMap(({ name, type }, at) =>
        NUMBER_TYPES.includes(type) || NEVER_CUT.includes(name) ? [at] : [],
      ),
    },
  );
  return [...grid, "", paintData("dim", caption(page, page.rows.length === page.kept && page.kept < page.total))];
}

export function writtenLines({ file, rows }: Written): string[] {
  return [`Wrote ${plural(rows, "row")} to ${oneLine(file)}.`];
}
