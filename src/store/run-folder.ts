import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { PlanNode } from "../core/graph.js";
import type { Column } from "../core/table.js";
import { runsFolder } from "./state-folder.js";

/** How many rows a run keeps of a table that is not marked `keepWhole`. */
export const PREVIEW_ROWS = 1000;

export interface KeptTable {
  readonly rows: number;
  /** The rows in its Parquet file, in row order. A table with none has no file. */
  readonly keptRows: number;
  readonly columns: readonly Column[];
  readonly lineage: readonly Column[];
}

/** A source's column as it was read and typed, before `add`, `select` and `drop`. */
export interface SourceColumn extends Pick<Column, "name" | "type" | "scale" | "declared"> {
  /** Its name in the source, where `columns` renames it. */
  readonly from?: string;
}

/** What a run's folder holds. A failed run has the tables that it got to. */
export interface Manifest {
  readonly nodes: readonly Pick<PlanNode, "name" | "role" | "kind" | "inputs">[];
  readonly tables: Readonly<Record<string, KeptTable>>;
  readonly sources: Readonly<Record<string, readonly SourceColumn[]>>;
}

export function runFolder(state: string, run: number): string {
  return join(runsFolder(state), String(run));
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

/** Comes last and appears whole, so a folder with a manifest holds all that the manifest lists. */
export function writeManifest(folder: string, manifest: Manifest): void {
  const path = manifestPath(folder);
  writeFileSync(`${path}.tmp`, JSON.stringify(manifest));
  renameSync(`${path}.tmp`, path);
}
