import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { PlanNode } from "../core/graph.js";
import type { Column } from "../core/table.js";

/** How many rows a run keeps of a table that is not marked `keepWhole`. */
export const PREVIEW_ROWS = 1000;

export interface KeptTable {
  readonly rows: number;
  /** The rows in its Parquet file, in row order. A table with none has no file. */
  readonly keptRows: number;
  readonly columns: readonly Column[];
  readonly lineage: readonly Column[];
}

/** What a run's folder holds. A failed run has the tables that it got to. */
export interface Manifest {
  readonly nodes: readonly Pick<PlanNode, "name" | "role" | "kind" | "inputs">[];
  readonly tables: Readonly<Record<string, KeptTable>>;
}

export function runFolder(state: string, run: number): string {
  return join(state, "runs", String(run));
}

export function manifestPath(folder: string): string {
  return join(folder, "manifest.json");
}

export function tablePath(folder: string, table: string): string {
  return join(folder, `${table}.parquet`);
}

/** Where a source or step keeps a file of its own, such as a model. The hyphen is in no table's name. */
export function nodeFilePath(folder: string, node: string, file: string): string {
  return join(folder, `${node}-${file}`);
}

/** Nothing, for a run whose data has been pruned. */
export function readManifest(folder: string): Manifest | undefined {
  const path = manifestPath(folder);
  return existsSync(path) ? JSON.parse(readFileSync(path, "utf8")) : undefined;
}
