import type { SourceNode } from "../core/graph.js";
import type { SourceKind } from "../core/pipeline/source-schema.js";
import type { Produced, RunContext } from "../tables/context.js";
import { type SourceReader, typeRows } from "./source.js";

/** Each reader loads only when a pipeline uses it. */
const READERS: Record<SourceKind, () => Promise<SourceReader>> = {
  file: async () => (await import("./file/read-files.js")).readFiles,
  postgres: async () => (await import("./postgres/read-postgres.js")).readPostgres,
  text: async () => (await import("./text.js")).readCsvText,
  http: async () => (await import("./http/read-http.js")).readHttp,
  rows: async () => (await import("./json/read-rows.js")).readRows,
};

/** Reads a source and gives it its declared columns. The result is in the local engine. */
export async function readSource(node: SourceNode, context: RunContext): Promise<Produced> {
  const reader = await READERS[node.kind]();
  if (node.spec.incremental || node.spec.onUnreachable === "useLast") {
    return (await import("./copy/read-with-copy.js")).readWithCopy(reader, node, context);
  }
  return typeRows(await reader(node, context), node, context);
}
