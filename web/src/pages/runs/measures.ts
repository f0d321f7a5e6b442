import type { Summary, TableFigures } from "../../../../src/core/summary.js";
import { formatCount, formatDuration, formatShare } from "../../../../src/core/words.js";

/** A figure for a whole run. It is undefined where the run had no step that gives it. */
export interface Measure {
  readonly title: string;
  readonly of: (run: Summary) => number | undefined;
  readonly format: (value: number) => string;
}

function total(run: Summary, figure: keyof TableFigures): number | undefined {
  const values = Object.values(run.tables)
    .map((table) => table[figure])
    .filter((value) => typeof value === "number");
  return values.length > 0 ? values.reduce((sum, value) => sum + value) : undefined;
}

function matchRate(run: Summary): number | undefined {
  const matched = total(run, "matched") ?? 0;
  const rows = matched + (total(run, "unmatched") ?? 0);
  return rows > 0 ? matched / rows : undefined;
}

export const MEASURES: readonly Measure[] = [
  { title: "Duration", of: (run) => run.durationMs, format: formatDuration },
  { title: "Rows read", of: (run) => total(run, "read"), format: formatCount },
  { title: "Match rate", of: matchRate, format: formatShare },
  { title: "Records merged", of: (run) => total(run, "merged"), format: formatCount },
  { title: "Pairs to review", of: (run) => total(run, "review"), format: formatCount },
  { title: "Rows rejected", of: (run) => total(run, "rejected"), format: formatCount },
];

export function shown({ of, format }: Measure, run: Summary): string | undefined {
  const value = of(run);
  return value === undefined ? undefined : format(value);
}

export function measuresOf(runs: readonly Summary[]): Measure[] {
  return MEASURES.filter(({ of }) => runs.some((run) => of(run) !== undefined));
}
