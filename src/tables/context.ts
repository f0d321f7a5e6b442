import type { Plan } from "../core/plan.js";
import type { Finding, Summary, TableFigures } from "../core/summary.js";
import type { Table } from "../core/table.js";
import type { LocalEngine } from "../engines/duckdb/engine.js";
import type { Engine } from "../engines/engine.js";
import type { Resources } from "../engines/resources.js";
import type { Store } from "../store/database.js";
import type { Manifest } from "../store/run-folder.js";
import type { Rejects } from "./rejects.js";

/** `check` tries the steps on this many rows of each source. */
export const CHECKED_ROWS = 1000;

/** What the user has allowed for this run alone. */
export interface RunFlags {
  /** Accept sources that came back empty, or with under half their rows. */
  readonly allowShrink?: boolean;
  /** Accept that a source has lost a column which reaches an output. */
  readonly allowDropped?: boolean;
  /** Read incremental sources from the start. */
  readonly fullRefresh?: boolean;
}

/** A run that committed, and whose folder is still kept. */
export interface KeptRun {
  readonly summary: Summary;
  readonly folder: string;
  readonly manifest: Manifest;
}

export interface RunState {
  readonly store: Store;
  readonly run: number;
  /** This run's folder. What is written there becomes current with the commit, and never without it. */
  readonly folder: string;
  /** The last run that committed. */
  readonly previous?: KeptRun;
  /** The kept run of this business day or the nearest before it, which during a backfill is not the last one. */
  readonly previousDay?: KeptRun;
  /** Has `write` done in the transaction that commits this run. */
  atCommit(write: () => void): void;
}

/** What every source, step and output works with. */
export interface RunContext {
  readonly plan: Plan;
  /** Runs the steps. It is `local` unless the pipeline names another engine. */
  readonly engine: Engine;
  readonly local: LocalEngine;
  /** A private folder that is deleted when the run ends. */
  readonly scratch: string;
  readonly resources: Resources;
  readonly signal: AbortSignal;
  readonly flags: RunFlags;
  /** Absent for a pipeline that keeps no state. */
  readonly state?: RunState;
  /** `check` is trying the pipeline: a remote source need read only its first rows, and nothing is written. */
  readonly checking: boolean;
  /** Whether a step or output reads this table, such as `customers.provenance`. */
  isRead(table: string): boolean;
  /** A table that the node lists among its inputs, held by `engine`. */
  table(name: string): Promise<Table>;
  warn(finding: Finding): void;
}

/** A side table, built only when it is wanted. Given `limit`, its relation may hold only that many first rows. */
export type Part = (limit?: number) => Promise<Table>;

/** What a source or step hands to the runner, which then applies the keys that any table takes. */
export interface Produced {
  readonly table: Table;
  /** Side tables by their last name, such as `unmatched`. */
  readonly parts?: Readonly<Record<string, Part>>;
  readonly figures?: Partial<TableFigures>;
  readonly rejects?: readonly Rejects[];
  /** For each decimal column, the exact sum of the rows that `figures.filtered` counts. */
  readonly filteredTotals?: Readonly<Record<string, string>>;
}
