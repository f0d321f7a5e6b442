import type { Pipeline } from "../core/pipeline/schema.js";
import type { OutputFigures, Summary, TableFigures } from "../core/summary.js";
import { formatCount, formatShare, plural } from "../core/words.js";
import { harmless, paint } from "./terminal.js";

const ifAny = (count: number | undefined, words: string): string[] => (count ? [`${formatCount(count)} ${words}`] : []);

function matchingFacts(figures: TableFigures, leftName: string): string[] {
  const { rows, matched = 0, unmatched = 0, matchRate = 0, rowsAdded, review, rightDuplicates } = figures;
  return [
    `${formatCount(matched + unmatched)} ${leftName}`,
    `${formatCount(matched)} matched (${formatShare(matchRate)})`,
    `${formatCount(unmatched)} unmatched`,
    ...ifAny(review, "to review"),
    ...(rowsAdded === undefined ? [] : [`${plural(rowsAdded, "duplicate row")} introduced`]),
    ...ifAny(rightDuplicates, "repeated right rows left out"),
    ...(rows === matched + unmatched ? [] : [`${plural(rows, "row")} kept`]),
  ];
}

function mainFacts(figures: TableFigures, leftName: string): string[] {
  const { rows, read, records, merged = 0, review = 0, bySource = {} } = figures;
  if (figures.matched !== undefined) return matchingFacts(figures, leftName);
  if (records !== undefined) {
    const entities = plural(rows, "entity", "entities");
    return [
      plural(records, "record"),
      entities,
      `${formatCount(merged)} merged`,
      `${plural(review, "pair")} to review`,
    ];
  }
  if (read !== undefined && read !== rows) return [`${formatCount(read)} read`, `${formatCount(rows)} kept`];
  return [
    plural(rows, "row"),
    ...Object.entries(bySource).map(([name, count]) => `${formatCount(count)} from ${name}`),
  ];
}

function tableFacts(figures: TableFigures, leftName: string): string {
  return [
    ...mainFacts(figures, leftName),
    ...(figures.fetched === undefined ? [] : [`${formatCount(figures.fetched)} fetched`]),
    ...ifAny(figures.filtered, "filtered"),
    ...ifAny(figures.rejected, "rejected"),
    ...ifAny(figures.emptyParents, "parents without items"),
    ...(figures.contract?.every(({ passed }) => passed) ? ["contract met"] : []),
    ...(figures.stale ? ["STALE"] : []),
  ].join(" | ");
}

function outputLine({ to, rows, escapedFormulas, unchanged }: OutputFigures): string {
  const escaped = escapedFormulas ? `, ${plural(escapedFormulas, "formula")} kept as text` : "";
  return `${unchanged ? "kept" : "wrote"} ${harmless(to)} (${plural(rows, "row")}${escaped})`;
}

export function warningLines({ warnings }: Summary): string[] {
  return warnings.map(({ table, message }) => `${paint("yellow", "warning:")} ${table}: ${harmless(message)}`);
}

/** A titled list, which a terminal's edge breaks only between items. */
function listLines(title: string, items: readonly string[], indent: number): string[] {
  if (items.length === 0) return [];
  const room = process.stderr.columns || Number.POSITIVE_INFINITY;
  const lines = [`${" ".repeat(indent)}${title}:`];
  for (const [at, item] of items.entries()) {
    const text = ` ${harmless(item)}${at < items.length - 1 ? "," : ""}`;
    if (lines[lines.length - 1].length + text.length > room) lines.push(" ".repeat(indent + 1));
    lines[lines.length - 1] += text;
  }
  return lines;
}

/** One line for each table, then each output. */
export function ledgerLines({ tables, outputs, status }: Summary, { steps }: Pick<Pipeline, "steps">): string[] {
  const width = Math.max(...Object.keys(tables).map((name) => name.length));
  const tableLines = Object.entries(tables).flatMap(([name, figures]) => {
    const leftName = (steps?.[name]?.join ?? steps?.[name]?.match)?.left ?? "rows";
    const aligned = Object.entries(figures.aligned ?? {}).map(([own, common]) => `${own} -> ${common}`);
    const inferred = figures.inferred?.map(({ column, kind }) => `${column}=${kind}`) ?? [];
    return [
      `${paint("bold", name.padEnd(width))}  ${tableFacts(figures, leftName)}`,
      ...listLines("inferred fields", inferred, width + 2),
      ...listLines("columns read as", aligned, width + 2),
    ];
  });
  return [...tableLines, ...(status === "succeeded" ? outputs.map(outputLine) : [])];
}
