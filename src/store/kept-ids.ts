import { copyFileSync, existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import type { Pipeline } from "../core/pipeline/schema.js";
import { nodeFilePath, tablePath } from "./run-folder.js";

/** What the next run must know of a resolve step's ids. The rows are in the files of `idPaths`. */
export interface KeptIds {
  /** Each source, with the columns that its records were named by. */
  readonly sources: readonly { readonly name: string; readonly key: readonly string[] }[];
  readonly records: number;
  readonly entities: number;
  /** The number of rows in the history, which is its last `sequence`. */
  readonly changes: number;
}

const IDS_FILE = "ids.json";

/** `entities` has `entity_id`, `born` (the run that issued it), `record_count` and a `fingerprint` of its values. */
export function idPaths(folder: string, step: string): Record<"ids" | "entities" | "members" | "history", string> {
  return {
    ids: nodeFilePath(folder, step, IDS_FILE),
    entities: nodeFilePath(folder, step, "entities.parquet"),
    members: tablePath(folder, `${step}.members`),
    history: tablePath(folder, `${step}.history`),
  };
}

export function writeKeptIds(folder: string, step: string, ids: KeptIds): void {
  writeFileSync(idPaths(folder, step).ids, JSON.stringify(ids));
}

export function readKeptIds(folder: string, step: string): KeptIds {
  return JSON.parse(readFileSync(idPaths(folder, step).ids, "utf8"));
}

/** The steps whose ids a run's folder holds, whether or not they ran. */
export function stepsWithIds(folder: string): string[] {
  const suffix = `-${IDS_FILE}`;
  return readdirSync(folder).flatMap((file) => (file.endsWith(suffix) ? [file.slice(0, -suffix.length)] : []));
}

/** Copies forward the ids of every step that has left the pipeline, so that they are there should it come back. */
export function carryIdleIds(from: string, to: string, { steps = {} }: Pipeline): void {
  const kept = stepsWithIds(from);
  const inUse = Object.entries(steps).flatMap(([name, { resolve }]) => {
    if (!resolve) return [];
    return kept.includes(name) ? [name] : [resolve.formerly];
  });
  for (const step of kept.filter((each) => !inUse.includes(each))) {
    const copies = Object.values(idPaths(to, step));
    for (const [at, path] of Object.values(idPaths(from, step)).entries()) {
      if (existsSync(path)) copyFileSync(path, copies[at]);
    }
  }
}
