import type { Field } from "../core/field-kinds.js";
import type {
  Candidate,
  Clustering,
  LookupIndex,
  MatchSettings,
  ModelDescription,
  PairDecision,
  PairExplanation,
  Pairs,
  Placeholder,
  RawRecord,
  RecordBatch,
  ScoredPairs,
} from "./types.js";

export * from "./types.js";

/** Plain JSON, up to 2 MB. It holds its settings and the frequencies of common values, so it scores any pair alone. */
export interface Model {
  readonly settings: MatchSettings;
  /** Blocks of up to `maxBlock` records give all their pairs; in a larger one, each record meets the next `window`. */
  readonly blocking: { readonly maxBlock: number; readonly window: number };
}

/** Runs the heavy phases. `openWorkerPool` in engines/workers gives one with threads; the default runs inline. */
export interface Workers {
  readonly threads: number;
}

export interface RunOptions {
  readonly workers?: Workers;
  readonly signal?: AbortSignal;
  readonly decisions?: readonly PairDecision[];
}

export interface Resolution extends Clustering {
  readonly model: Model;
  readonly placeholders: readonly Placeholder[];
  /** By used column, a 31-bit hash of each record's normalised value; -1 where missing or a placeholder. */
  readonly codes: Readonly<Record<string, Int32Array>>;
  /** Counts of scored pairs in 50 equal bins from 0 to 1. */
  readonly histogram: readonly number[];
  readonly comparedPairs: number;
  /** Present when asked for. It costs no work, only the memory of keeping it. */
  readonly index?: LookupIndex;
}

export interface Matches {
  readonly model: Model;
  readonly placeholders: readonly Placeholder[];
  /** For each left record, the index in the batch of its best and second-best right record, or -1, and their scores. */
  readonly best: Int32Array;
  readonly score: Float32Array;
  readonly runnerUp: Int32Array;
  readonly runnerUpScore: Float32Array;
}

/** The columns that a batch must bring. */
export declare function usedColumns(settings: MatchSettings): string[];
/** The sets of two or more columns that hold one name or one address. */
export declare function columnGroups(fields: readonly Field[]): string[][];
export declare function batchOf(records: readonly RawRecord[], columns: readonly string[]): RecordBatch;

export declare function resolve(
  batch: RecordBatch,
  settings: MatchSettings,
  options?: RunOptions & { readonly index?: boolean },
): Promise<Resolution>;
/** One batch holds both sides: source 0 is the left and comes first, source 1 is the right. */
export declare function match(batch: RecordBatch, settings: MatchSettings, options?: RunOptions): Promise<Matches>;

export declare function describeModel(model: Model): ModelDescription;
export declare function reviewReasons(model: Model): string[];
export declare function explainPair(model: Model, left: RawRecord, right: RawRecord): PairExplanation;
/** Each pair's own score from 0 to 1, and 1 in `paired` where the two share a blocking key. */
export declare function assessPairs(
  model: Model,
  batch: RecordBatch,
  pairs: Pairs,
): { score: Float32Array; paired: Uint8Array };
/** Opening costs no copy. `find` gives the best candidates first. */
export declare function openLookup(
  model: Model,
  index: LookupIndex,
): { find(record: RawRecord, limit?: number): Candidate[]; recordAt(record: number): RawRecord };

// The phases one by one, for an engine that moves the records itself. Each takes raw values and the model, no more.

/** Trains on a uniform sample of `total` records. With every record, the model is the one that `resolve` learns. */
export declare function trainModel(
  sample: RecordBatch,
  settings: MatchSettings,
  options: RunOptions & { readonly total: number },
): Promise<{ model: Model; placeholders: Placeholder[] }>;
/** Record `i` has `keys[starts[i]..starts[i + 1])`, exact keys included. Large blocks are sorted by `order`. */
export declare function blockingKeys(
  model: Model,
  batch: RecordBatch,
): { starts: Uint32Array; keys: Int32Array; order: Float64Array; codes: Record<string, Int32Array> };
/** Keeps the pairs that clustering needs; the connected groups of these and of `same` decisions are independent. */
export declare function scorePairs(
  model: Model,
  batch: RecordBatch,
  pairs: Pairs,
): ScoredPairs & { histogram: number[] };
/** Clusters a batch that holds one or more whole connected groups. */
export declare function clusterPairs(
  model: Model,
  batch: RecordBatch,
  pairs: ScoredPairs,
  options?: RunOptions,
): Promise<Clustering>;
