import { OnefoldError } from "../core/errors.js";
import type { SourceNode } from "../core/graph.js";
import type { SourceKind } from "../core/pipeline/source-schema.js";
import { applyColumns } from "../tables/columns/apply-columns.js";
import type { Produced, RunContext } from "../tables/context.js";
import type { SourceReader } from "./source.js";

/** Each reader loads only when a pipeline uses it. */
const READERS: Partial<Record<SourceKind, () => Promise<SourceReader>>> = {
  file: async () => (await import("./file/read-files.js")).readFiles,
  text: async () => (await import("./text.js")).readCsvText,
  rows: async () => (await import("./json/read-rows.js")).readRows,
};

/** Reads a source and gives it its declared columns. The result is in the local engine. */
export async function readSource(node: SourceNode, context: RunContext): Promise<Produced> {
  const reader = await READERS[node.kind]?.();
  if (!reader) throw new OnefoldError("usage", `${node.kind} sources cannot be read.`);
  const raw = await reader(node, context);
  const typed = await applyColumns(context.local, raw.table, node, context);
  return { table: typed.table, rejects: [...raw.rejects, ...typed.rejects], figures: { read: raw.read } };
}
