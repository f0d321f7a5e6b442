import type { Measured } from "./measure.js";

type Line = Record<string, string | number | undefined>;

export function figuresOf({ name, seconds, cores, peakMegabytes }: Measured): Line {
  return {
    "": name,
    Seconds: seconds.toFixed(seconds < 1 ? 3 : 2),
    "Cores busy": cores.toFixed(1),
    "Peak MB": Math.round(peakMegabytes),
  };
}

/** Prints a Markdown table, with a column for each key of the lines. */
export function printTable(title: string, lines: readonly Line[]): void {
  const columns = [...new Set(lines.flatMap(Object.keys))];
  const rows = [columns, columns.map(() => "---"), ...lines.map((line) => columns.map((column) => line[column] ?? ""))];
  console.log(`\n### ${title}\n\n${rows.map((cells) => `| ${cells.join(" | ")} |`).join("\n")}`);
}
