import type { Layout } from "../records/layout.js";
import type { MatchSettings } from "../types.js";
import type { Frequencies } from "./frequencies.js";

/** What was counted for one comparison. */
export interface Statistics {
  readonly values: Frequencies;
  /** The words and word ends that blocking uses. */
  readonly pieces?: Frequencies;
  /** The terms that text is compared by, or the domains of emails. */
  readonly terms?: Frequencies;
}

export interface BlockingRules {
  /** Records are paired on a value that no more than this many others have. */
  readonly rare: number;
  /** Records are paired on two values that no more than this many others are expected to have together. */
  readonly jointlyRare: number;
  /** Whether the starts and ends of words count as values, which finds misspelt records that share nothing whole. */
  readonly fragments: boolean;
  /** Blocks of up to `maxBlock` records give all their pairs; in a larger one, each record meets the next `window`. */
  readonly maxBlock: number;
  readonly window: number;
}

/** All that is known from counting, before any pair is compared. */
export interface Profile {
  readonly settings: MatchSettings;
  readonly layout: Layout;
  /** How many records the model is for. */
  readonly total: number;
  readonly placeholders: readonly { readonly slots: readonly number[]; readonly hashes: readonly number[] }[];
  /** By comparison. */
  readonly statistics: readonly Statistics[];
  readonly blocking: BlockingRules;
}

/** A way for two records to have much in common and still be two entities, such as a household. */
export interface Relation {
  readonly label: string;
  /** The odds that a pair is so related rather than unrelated. */
  readonly prior: number;
  /** By state, the share of related pairs that are in it because they are related. */
  readonly shared: readonly number[];
  /** By state, the share of related pairs in its context that the relation leaves to chance. */
  readonly chance: readonly number[];
}

/** What is learned from pairs. A state is a level of a comparison in a context; see `States`. */
export interface Weights {
  /** The odds that a pair is a match rather than unrelated. */
  readonly prior: number;
  /** By comparison, those that go far to settle it. */
  readonly parents: readonly (readonly number[])[];
  /** By comparison, how far it follows a parent that agrees even when the records are two entities, from 0 to 1. */
  readonly dependence: readonly number[];
  /** By state, its share of matches and of unrelated pairs. */
  readonly m: readonly number[];
  readonly u: readonly number[];
  readonly relations: readonly Relation[];
  /** By source, the share of its records that have no match in a given distinct source. */
  readonly unmatched: readonly number[];
}

/** Plain JSON, of at most about 500 kB a field. It holds its settings and the frequencies of common values, so it scores any pair alone. */
export interface Model extends Profile {
  readonly weights: Weights;
}

/** A probability as the base-2 log of its odds. */
export function weightOf(probability: number): number {
  return Math.log2(probability / (1 - probability));
}

export function probabilityOf(weight: number): number {
  return 1 / (1 + 2 ** -weight);
}
