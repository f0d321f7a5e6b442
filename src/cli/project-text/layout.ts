import type { Link, SourceRecord, Values } from "../../app/project/results.js";
import { formatCount, formatScore } from "../../core/words.js";
import { placeOfRow } from "../../tables/rejects.js";
import { type Cell, type GridOptions, gridLines } from "../grid.js";
import { paintData } from "../terminal.js";

const MOST_ROWS = 50;

export function placeOf({ source, file, row }: SourceRecord): string {
  return row === null ? "" : placeOfRow({ _source: source, _file: file, _row: row });
}

export function valuesLine(values: Values): string {
  return Object.values(values).filter(Boolean).join(" | ");
}

export function heading(title: string): string[] {
  return ["", paintData("bold", title)];
}

/** A titled grid, cut short if it is long. One without rows is left out. */
export function section(title: string, rows: readonly (readonly Cell[])[], options: GridOptions = {}): string[] {
  if (rows.length === 0) return [];
  const rest = rows.length - MOST_ROWS;
  return [
    ...heading(title),
    ...gridLines(rows.slice(0, MOST_ROWS), { indent: 2, ...options }),
    ...(rest > 0 ? [paintData("dim", `  and ${formatCount(rest)} more, which --json lists`)] : []),
  ];
}

export function linkSection(title: string, links: readonly Link[]): string[] {
  const rows = links.map(({ left, right, kind, score }) => [
    left,
    right,
    kind,
    kind === "fuzzy" ? formatScore(score) : "",
  ]);
  return section(title, rows, { header: ["record", "with", "by", "score"], whole: [0, 1] });
}
