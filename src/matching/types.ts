import type { Field } from "../core/field-kinds.js";
import type { TextColumn } from "../core/text-column.js";

export interface MatchSettings {
  readonly fields: readonly Field[];
  /** Each entry is the columns of one exact key. They need not be fields. */
  readonly exact: readonly (readonly string[])[];
  readonly mustAgree: readonly string[];
  /** Indexes of the sources that have no duplicates of their own. */
  readonly distinct: readonly number[];
  readonly scoring: "learned" | "similarity";
  readonly mergeAt: number;
  readonly reviewAt: number;
  /** ISO 3166 code of the country that national phone numbers belong to. */
  readonly country?: string;
}

/** Records, column by column. Arrays on a `SharedArrayBuffer` reach other threads without a copy. */
export interface RecordBatch {
  readonly count: number;
  /** Raw text of every column in `usedColumns(settings)`. An absent column is missing throughout. */
  readonly columns: Readonly<Record<string, TextColumn>>;
  /** Each record's source index. Without it, all records are of source 0. */
  readonly sources?: Uint16Array;
  /**
   * A hash of each record's source and key. Samples and ties go by the records' values and then by this, so with it
   * row order changes nothing. Without it, a record's position stands in.
   */
  readonly identities?: Uint32Array;
}

/** One record's raw values by column. */
export type RawRecord = Readonly<Record<string, string | null | undefined>>;

/** Pairs of record indexes: pair `i` is `left[i]` and `right[i]`. */
export interface Pairs {
  readonly left: Uint32Array;
  readonly right: Uint32Array;
}

export interface ScoredPairs extends Pairs {
  /** The base-2 log of the odds of a match; `Infinity` where an exact key agrees. */
  readonly weight: Float32Array;
}

/** A steward's verdict on two records, by index. */
export interface PairDecision {
  readonly left: number;
  readonly right: number;
  readonly same: boolean;
}

/** Names of the codes in `matchedBy` and `Links.kind`. */
export const MATCHED_BY = ["", "exact", "fuzzy", "decision"] as const;

/** A spanning tree of each cluster. */
export interface Links extends Pairs {
  /** An index into `MATCHED_BY`. */
  readonly kind: Uint8Array;
  /** The score that made the link. Rival candidates and the rest of a cluster can move it from the pair's own. */
  readonly score: Float32Array;
}

/** One pair of records for each doubtful pair of entities, most valuable first. */
export interface ReviewPairs extends Pairs {
  readonly score: Float32Array;
  /** An index into `reviewReasons(model)`. */
  readonly reason: Uint8Array;
  /** What the queue is sorted by, descending: how likely the answer is "same", raised for large entities. */
  readonly value: Float32Array;
}

export interface Clustering {
  /** For each record, the index of one record of its cluster. Which one it is carries no meaning. */
  readonly cluster: Uint32Array;
  /** For each record, how its strongest link was made, as an index into `MATCHED_BY`. */
  readonly matchedBy: Uint8Array;
  /** For each record, the score of that link; NaN for a record that is alone. */
  readonly score: Float32Array;
  readonly links: Links;
  readonly review: ReviewPairs;
}

export interface Placeholder {
  readonly column: string;
  /** As one of the records spells it. */
  readonly value: string;
  readonly count: number;
}

/** What a model has learned, for people to read. Weights are in bits: each one doubles the odds of a match. */
export interface ModelDescription {
  readonly scoring: "learned" | "similarity";
  readonly records: number;
  /** The weight of a pair before any evidence. */
  readonly priorWeight: number;
  readonly comparisons: readonly {
    readonly name: string;
    readonly kind: Field["kind"];
    readonly columns: readonly string[];
    /** `m` and `u` are the level's shares of matching and of unrelated pairs. Rare values weigh more than `weight`. */
    readonly levels: readonly {
      readonly label: string;
      readonly m: number;
      readonly u: number;
      readonly weight: number;
    }[];
  }[];
  /** Comparisons whose agreement counts for less once the one named in `on` agrees. */
  readonly dependencies: readonly { readonly comparison: string; readonly on: string }[];
}

/** Typed arrays by name. Save each one's bytes, and hand the same bytes back, aligned to 4, for look-up. */
export type LookupIndex = Readonly<Record<string, Uint8Array>>;

export interface Evidence {
  /** A comparison's name, or `prior`, or `related` for the chance that the two are only related. */
  readonly name: string;
  readonly columns: readonly string[];
  /** The normalised values that were compared; null where missing or a placeholder. */
  readonly left: string | null;
  readonly right: string | null;
  /** Such as `equal`, `one edit` or `missing`. */
  readonly level: string;
  /** Bits under learned scoring; under similarity scoring, this field's share of the mean. */
  readonly weight: number;
}

export interface PairExplanation {
  /** Under learned scoring `1 / (1 + 2 ** -weight)`, and under similarity scoring `weight`. An exact key overrides it. */
  readonly score: number;
  /** The sum of the evidence. */
  readonly weight: number;
  readonly evidence: readonly Evidence[];
  /** The columns of an exact key on which the two agree. */
  readonly exact: readonly string[] | null;
  /** The `mustAgree` columns in which they differ. */
  readonly conflicts: readonly string[];
  /** Whether blocking pairs them, and a sentence that says on what, or why not. */
  readonly blocking: { readonly paired: boolean; readonly reason: string };
}

export interface Candidate {
  /** The record's index in the batch that was resolved. */
  readonly record: number;
  /** 1 where an exact key agrees. */
  readonly score: number;
  readonly values: RawRecord;
  readonly explanation: PairExplanation;
}
