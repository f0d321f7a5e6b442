import { statSync } from "node:fs";
import { OnefoldError } from "../../../core/errors.js";
import type { SourceNode } from "../../../core/graph.js";
import { type Column, foldName } from "../../../core/table.js";
import { listed, plural, quoted } from "../../../core/words.js";
import type { RunContext } from "../../../tables/context.js";
import { driftOf } from "../../../tables/stack.js";
import type { DataFile, FormatReader } from "../format.js";
import { type Layout, layoutOf } from "./layout.js";
import { NotPlainError, withPlainTypes } from "./plain-casts.js";
import type { StoredRows, Target } from "./store-cells.js";
import { storeDirectly } from "./store-directly.js";
import { storeTidied } from "./store-tidied.js";
import { setAsideStrayRows } from "./stray-rows.js";

/** Among several files, one is worth a query of its own from this size, and only so many get one. */
const SMALLEST_DIRECT_BYTES = 2 ** 18;
const MOST_DIRECT_FILES = 200;

async function layoutsOf(files: readonly DataFile[], node: SourceNode, context: RunContext): Promise<Layout[]> {
  const layouts: Layout[] = [];
  const empty: string[] = [];
  for (const file of files) {
    const layout = await layoutOf(file, node.spec);
    // Only the first file's sample is used, and thousands would add up.
    if (layout) layouts.push(layouts.length === 0 ? layout : { ...layout, sample: [] });
    else empty.push(file.name);
  }
  const emptiness = `${listed(empty, 5)} ${empty.length > 1 ? "are" : "is"} empty, without even a header.`;
  if (layouts.length === 0) throw new OnefoldError("data", `${emptiness} Check the export.`);
  const table = node.name;
  if (empty.length > 0)
    context.warn({ code: "emptyFiles", table, message: emptiness, count: empty.length, samples: empty.slice(0, 20) });

  const titled = layouts.filter(({ titles }) => titles.length > 0);
  if (titled.length > 0) {
    const [{ file, titles, headerRow }] = titled;
    const message = `${plural(titles.length, "row")} above the header of ${file.name} left out, starting ${quoted(titles[0])}. If that is right, headerRow: ${headerRow} ends this warning.`;
    context.warn({ code: "titleRows", table, message, count: titled.length, samples: titles.slice(0, 5) });
  }
  return layouts;
}

/**
 * Signs of a locale with the decimal comma: semicolons, or else such numbers or dotted dates,
 * unless commas are named as the delimiter, as they are for a workbook's cells.
 */
function hasDecimalCommas(layouts: readonly Layout[], { spec }: SourceNode): boolean {
  const isTelling = (cell: string): boolean => /^(-?[\d.]*\d,\d\d( ?€)?|\d\d\.\d\d\.\d{4})$/.test(cell);
  if (layouts.some(({ delimiter }) => delimiter === ";")) return true;
  return spec.delimiter !== "," && layouts[0].sample.some((cells) => cells.some(isTelling));
}

/** The columns of all the files together, as text. Those that some files lack are reported. */
export function columnsOf(layouts: readonly Layout[], node: SourceNode, context: RunContext): Column[] {
  const decimalComma = hasDecimalCommas(layouts, node) || undefined;
  const layers = layouts.map(({ file, names }) => ({
    name: file.name,
    table: { columns: names.map((name): Column => ({ name, type: "text", decimalComma })) },
  }));
  const seen = new Map<string, { column: Column; files: number }>();
  for (const column of layers.flatMap(({ table }) => table.columns)) {
    const entry = seen.get(foldName(column.name)) ?? { column, files: 0 };
    seen.set(foldName(column.name), { ...entry, files: entry.files + 1 });
  }
  for (const { column, files } of seen.values()) {
    if (files < layers.length)
      for (const finding of driftOf(column, layers)) context.warn({ ...finding, table: node.name });
  }
  return [...seen.values()].map(({ column }) => column);
}

/** Large files go straight to DuckDB. Small neighbours, and files that it cannot take, are tidied together. */
async function storeFiles(layouts: readonly Layout[], target: Target, parts: StoredRows[]): Promise<void> {
  const sizes = layouts.map(({ file }) => statSync(file.path).size);
  const total = sizes.reduce((sum, size) => sum + size, 0);
  const large = layouts.length === 1 ? 0 : Math.max(SMALLEST_DIRECT_BYTES, total / MOST_DIRECT_FILES);
  const waiting: Layout[] = [];
  const tidyWaiting = async (): Promise<void> => {
    if (waiting.length > 0) parts.push(await storeTidied(waiting.splice(0), target));
  };
  for (const [at, layout] of layouts.entries()) {
    if (sizes[at] >= large) await tidyWaiting();
    const direct = sizes[at] >= large ? await storeDirectly(layout, target) : undefined;
    if (direct) parts.push(direct);
    else waiting.push(layout);
  }
  await tidyWaiting();
}

/** A column that turns out not to be plain is read again as text. If another one does, they all are. */
async function storeTyped(layouts: readonly Layout[], texts: readonly Column[], target: Target): Promise<StoredRows[]> {
  let { columns } = target;
  while (true) {
    const parts: StoredRows[] = [];
    try {
      await storeFiles(layouts, { ...target, columns }, parts);
      return parts;
    } catch (error) {
      if (!(error instanceof NotPlainError)) throw error;
      for (const { stored } of parts) await target.context.local.release(stored);
      columns = columns === target.columns ? columns.with(error.position, texts[error.position]) : texts;
    }
  }
}

export const readDelimited: FormatReader = async (files, node, context) => {
  const layouts = await layoutsOf(files, node, context);
  const texts = columnsOf(layouts, node, context);
  // A kept copy is stacked with later rows, whose spelling may be another.
  const columns = node.spec.incremental ? texts : withPlainTypes(texts, layouts[0], node.spec);
  const parts = await storeTyped(layouts, texts, { columns, node, context });
  for (const warning of parts.flatMap(({ warnings }) => warnings)) context.warn(warning);
  return node.spec.allRowsAreData ? parts : Promise.all(parts.map((part) => setAsideStrayRows(context.local, part)));
};
