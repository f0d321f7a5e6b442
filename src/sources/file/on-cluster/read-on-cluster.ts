import { statSync } from "node:fs";
import { fileFormatOf } from "../../../core/file-format.js";
import type { SourceNode } from "../../../core/graph.js";
import type { FileFormat } from "../../../core/pipeline/source-schema.js";
import { toList } from "../../../core/pipeline/table-keys.js";
import type { SharedStorage } from "../../../engines/engine.js";
import { applyColumns } from "../../../tables/columns/apply-columns.js";
import type { Produced, RunContext } from "../../../tables/context.js";
import { findFiles } from "../find-files.js";
import type { ClusterReader } from "./cluster-reader.js";
import { readDelimitedOnCluster } from "./delimited.js";
import { readParquetOnCluster } from "./parquet.js";

/** Less than this is read and staged by the client before the cluster could start on it. */
const LEAST_BYTES = 4 * 2 ** 20;

const READERS: Partial<Record<FileFormat, ClusterReader>> = {
  csv: readDelimitedOnCluster,
  tsv: readDelimitedOnCluster,
  parquet: readParquetOnCluster,
};

/** A source with its declared columns, read by the cluster itself. Nothing, where the usual readers must read it. */
export async function readOnCluster(
  node: SourceNode,
  context: RunContext,
  storage: SharedStorage,
): Promise<Produced | undefined> {
  const { spec } = node;
  if (node.kind !== "file" || spec.incremental || spec.onUnreachable === "useLast") return undefined;
  const files = await findFiles(toList(spec.file), context.plan.folder);
  const [reader, ...others] = new Set(files.map(({ name }) => READERS[fileFormatOf(name, spec.format)]));
  if (!reader || others.length > 0 || !files.every(({ path }) => storage.holds(path))) return undefined;
  if (files.reduce((sum, { path }) => sum + statSync(path).size, 0) < LEAST_BYTES) return undefined;

  const raw = await reader({ files, node, context, storage });
  if (!raw) return undefined;
  const { table, rejects } = await applyColumns(context.engine, raw, node, context);
  return { table, rejects, figures: { read: raw.rows } };
}
