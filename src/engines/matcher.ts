import type { Column, Table } from "../core/table.js";
import type { LookupIndex, MatchSettings, Model, Placeholder } from "../matching/index.js";

/** The records to compare, as two relations that agree on `ORDER`. */
export interface MatcherJob {
  /** Has every column that the settings use. */
  readonly values: Table;
  /** Has `RECORD_SOURCE` and `RECORD_KEY`. */
  readonly names: Table;
  /** In order of precedence. `index` is what `settings.distinct` calls the source; several can share one. */
  readonly sources: readonly { readonly name: string; readonly index: number }[];
  readonly settings: MatchSettings;
  readonly threads: number;
  readonly signal: AbortSignal;
}

/** A column whose values the members of each cluster vote on. */
export interface Ballot {
  readonly column: Column;
  /** SQL for the text that votes, null where there is none. Without it, the matcher's normal form of the value. */
  readonly normalized?: string;
}

export interface ResolveJob extends MatcherJob {
  /** By the records' `ORDER`. */
  readonly decisions: readonly { readonly left: number; readonly right: number; readonly same: boolean }[];
  readonly ballots: readonly Ballot[];
  /** Whether the links and the look-up index are wanted. */
  readonly keep: boolean;
}

/** The columns of `Resolved.verdicts`, beside `ORDER`. None is ever null. */
export const VERDICT = {
  /** Unique, and rising with `ORDER`. Where there is a look-up index, it is the record's index there. */
  position: "__position",
  /** The place of the record's source in `sources`. */
  source: "__source",
  /** The position of the cluster's first record. */
  cluster: "__cluster",
  size: "__size",
  /** The record's place in its cluster, from 0, by source precedence and then by key. */
  seat: "__seat",
  /** 1 for the cluster's smallest record by source name and then by key, and 0 for the others. */
  founder: "__founder",
  /** An index into `MATCHED_BY`. */
  matchedBy: "__matched_by",
  /** Of the record's strongest link. It means nothing for a record that is alone. */
  score: "__score",
  /**
   * How the record's value did in its cluster's vote: 1 for the most common, 2 for the next, and 0 for no value or a
   * placeholder. Between values as common as each other, the one with the lowest seat comes first.
   */
  place: (ballot: number): string => `__place_${ballot}`,
  /** How many records of the cluster have the same value, spelt another way. */
  rivals: (ballot: number): string => `__rivals_${ballot}`,
} as const;

export interface Learned {
  readonly model: Model;
  readonly placeholders: readonly Placeholder[];
}

export interface Resolved extends Learned {
  /** A relation with a row for each record. See `VERDICT`. */
  readonly verdicts: string;
  readonly clusters: number;
  /** A relation of doubtful pairs: `__left` and `__right` (positions), `__score`, `__value`, and `__reason` as text. */
  readonly review: string;
  readonly reviewPairs: number;
  /** With `keep`, a relation of each cluster's spanning tree: `__left`, `__right`, `__matched_by` and `__score`. */
  readonly links?: string;
  readonly index?: LookupIndex;
  readonly histogram: readonly number[];
  readonly comparedPairs: number;
}

export interface Matched extends Learned {
  /**
   * A relation with a row for each left record: `ORDER`, `__best` (the `ORDER` of its best right record, or -1),
   * `__score`, and `__runner_up_score`, which is -1 where there is no second candidate.
   */
  readonly matches: string;
}

/** Moves an engine's records through the matching code, and leaves the results in that engine. */
export interface Matcher {
  resolve(job: ResolveJob): Promise<Resolved>;
  /** The job has two sources. The left's records, of index 0, come first. */
  match(job: MatcherJob): Promise<Matched>;
}
