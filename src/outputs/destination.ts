import type { OutputSpec } from "../core/pipeline/schema.js";
import type { Json, OutputFigures } from "../core/summary.js";
import type { Table } from "../core/table.js";
import type { RunContext } from "../tables/context.js";

export interface OutputJob {
  readonly spec: OutputSpec;
  /** In the local engine, unless it is to be partitioned. Its `columns` are exactly those to write, lineage included if asked for. */
  readonly table: Table;
}

/** Outputs that are written in full, where no reader sees them yet. */
export interface Staged {
  readonly figures: readonly OutputFigures[];
  /** All that `finish` needs if the process dies before `publish` ends. It is stored, so it holds no secret. */
  readonly note: Json;
  publish(): Promise<void>;
  discard(): Promise<void>;
}

/** One kind of place that rows go to. */
export interface Destination {
  /** Stages all of a run's outputs of this kind. When it fails, it leaves nothing behind. */
  stage(jobs: readonly OutputJob[], context: RunContext): Promise<Staged>;
  /** Finds what would stop `stage`, whatever the rows, and changes nothing. The job's table is empty. */
  check?(job: OutputJob, context: RunContext): Promise<void>;
  /** Publishes whatever an earlier run committed to and did not. Doing it twice is harmless. */
  finish(note: Json, context: RunContext): Promise<void>;
}
