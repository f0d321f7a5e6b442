import type { Field } from "../../core/field-kinds.js";
import type { Row, Summary } from "../../core/summary.js";
import type { Column } from "../../core/table.js";
import type { ModelDescription, PairExplanation, Placeholder } from "../../matching/types.js";
import type { Decision } from "../../store/decisions.js";
import type { Manifest } from "../../store/run-folder.js";

export interface RunDetail {
  readonly summary: Summary;
  /** The run's graph and tables. Absent while it runs, and once its data has been pruned. */
  readonly manifest?: Manifest;
}

export interface TablePage {
  readonly run: number;
  readonly status: Summary["status"];
  readonly table: string;
  readonly columns: readonly Column[];
  /** Columns such as `_row`, which each row holds too. */
  readonly lineage: readonly Column[];
  /** The rows that the table had, and how many of them, from the first, the run kept. */
  readonly total: number;
  readonly kept: number;
  readonly offset: number;
  readonly rows: readonly Row[];
  /** The number of a later run that failed. */
  readonly failedSince?: number;
}

export interface Written {
  readonly file: string;
  readonly rows: number;
}

export interface ReviewExport extends Written {
  /** The pairs that were left out because a record has no key. */
  readonly unkeyed: number;
}

/** A resolve step of the current run. */
export interface StepOverview {
  readonly step: string;
  readonly run: number;
  readonly records: number;
  readonly entities: number;
  /** The columns of a record, and those of them that are compared. */
  readonly columns: readonly string[];
  readonly fields: readonly Field[];
  readonly mergeAt: number;
  readonly reviewAt: number;
}

export type MatchedBy = "exact" | "fuzzy" | "decision";

/** Values as text, spelt as outputs spell them. */
export type Values = Readonly<Record<string, string | null>>;

export interface SourceRecord {
  /** `TABLE:KEY`. */
  readonly name: string;
  readonly source: string;
  readonly key: string;
  /** A record without a key cannot be the subject of a decision. */
  readonly keyed: boolean;
  readonly file: string | null;
  readonly row: number | null;
  readonly entityId: string;
  /** How its strongest link was made, and that link's score. Null for a record that is alone. */
  readonly matchedBy: MatchedBy | null;
  readonly score: number | null;
  readonly values: Values;
}

export interface EntitySummary {
  readonly entityId: string;
  readonly recordCount: number;
  /** The golden values. */
  readonly values: Values;
}

export interface GoldenValue {
  readonly column: string;
  readonly value: string | null;
  /** The survivorship rule, or `pin`. Null where no record has a value. */
  readonly rule: string | null;
  /** The record that the value came from. Null where it came from none, or from several. */
  readonly winner: string | null;
  /** The other records that hold the golden value. */
  readonly agreeing: readonly string[];
  /** The values that lost, most common first, each with the records that hold it. */
  readonly losers: readonly { readonly value: string; readonly records: readonly string[] }[];
}

export interface Link {
  readonly left: string;
  readonly right: string;
  readonly kind: MatchedBy;
  readonly score: number;
}

export interface Change {
  readonly sequence: number;
  readonly run: number;
  readonly change: "created" | "updated" | "merged" | "split" | "retired";
  readonly entityId: string;
  readonly previousId: string | null;
}

/** A decision, and whether the current run has yet to see it or its undoing. */
export interface DecisionStatus extends Decision {
  readonly pending: boolean;
}

export interface EntityExplanation {
  readonly kind: "entity";
  readonly step: string;
  readonly run: number;
  readonly entityId: string;
  /** The id that was asked for, where it has since been merged into this one. */
  readonly redirectedFrom?: string;
  readonly values: readonly GoldenValue[];
  readonly records: readonly SourceRecord[];
  /** The links that hold the records together: one fewer than there are records. */
  readonly links: readonly Link[];
  /** The decisions about its records, undone ones too. */
  readonly decisions: readonly DecisionStatus[];
  /** Oldest first. */
  readonly history: readonly Change[];
}

/** An id whose records have all left the data. */
export interface RetiredEntity {
  readonly kind: "retired";
  readonly step: string;
  readonly run: number;
  readonly entityId: string;
  readonly redirectedFrom?: string;
  readonly history: readonly Change[];
}

export interface PairAccount extends PairExplanation {
  readonly kind: "pair";
  readonly step: string;
  readonly run: number;
  readonly left: SourceRecord;
  readonly right: SourceRecord;
  readonly merged: boolean;
  /** A sentence that says why they share an entity, or why not. */
  readonly verdict: string;
  /** For merged records, the links that lead from one to the other. */
  readonly path: readonly Link[];
  /** The decisions in force that make them the same, or different. */
  readonly decisions: readonly DecisionStatus[];
  readonly scoring: "learned" | "similarity";
  readonly mergeAt: number;
  readonly reviewAt: number;
}

export interface ReviewSide {
  readonly record: SourceRecord;
  /** The size of the record's entity, and the first of its other records. */
  readonly recordCount: number;
  readonly others: readonly SourceRecord[];
}

export interface ReviewPair {
  readonly left: ReviewSide;
  readonly right: ReviewSide;
  /** The score in the review table. Rival candidates and the rest of a cluster can move it from the pair's own. */
  readonly score: number;
  readonly reason: string;
  readonly explanation: PairExplanation;
}

export interface ReviewPage {
  readonly step: string;
  readonly run: number;
  /** The pairs still to answer, and those answered since the run. */
  readonly total: number;
  readonly answered: number;
  readonly offset: number;
  readonly pairs: readonly ReviewPair[];
}

export interface SearchResult {
  readonly step: string;
  readonly run: number;
  readonly entities: readonly EntitySummary[];
  /** Whether there are more after these. */
  readonly more: boolean;
}

export interface LookupCandidate {
  readonly entityId: string;
  /** The entity's record that fits best, and its values in the compared columns. */
  readonly record: string;
  readonly values: Values;
  readonly score: number;
  readonly explanation: PairExplanation;
}

export interface LookupResult {
  readonly step: string;
  readonly run: number;
  /** `known` where one entity fits well enough to merge; `possible` where a steward would be asked, or several fit. */
  readonly status: "known" | "possible" | "unknown";
  /** Set when `known`. */
  readonly entityId: string | null;
  /** One for each entity, best first. */
  readonly candidates: readonly LookupCandidate[];
}

export interface ModelReport extends ModelDescription {
  readonly step: string;
  readonly run: number;
  readonly mergeAt: number;
  readonly reviewAt: number;
  readonly comparedPairs: number;
  /** Counts of scored pairs in equal bins from 0 to 1. */
  readonly histogram: readonly number[];
  readonly placeholders: readonly Placeholder[];
  readonly largest: readonly EntitySummary[];
}

export interface DecisionList {
  /** Newest first. */
  readonly decisions: readonly DecisionStatus[];
  readonly total: number;
  readonly pending: number;
}

export interface ImportResult {
  readonly decisions: readonly DecisionStatus[];
  /** Rows left without an answer, and rows whose answer was already on record. */
  readonly unanswered: number;
  readonly alreadyDecided: number;
}

/** Counts of pairs of records. A ratio of nothing is null. */
export interface Accuracy {
  readonly truePositives: number;
  readonly falsePositives: number;
  readonly falseNegatives: number;
  readonly precision: number | null;
  readonly recall: number | null;
  readonly f1: number | null;
}

export interface LabelledPair {
  readonly left: string;
  readonly right: string;
  readonly score: number;
}

export interface Evaluation extends Accuracy {
  readonly step: string;
  readonly run: number;
  /** The labelled records that the run holds, and the labelled names that it does not. */
  readonly labelledRecords: number;
  readonly unknownRecords: { readonly count: number; readonly samples: readonly string[] };
  readonly mergeAt: number;
  /** What a run of the same records and decisions would give with each of these for `mergeAt`. */
  readonly thresholds: readonly (Accuracy & { readonly threshold: number })[];
  /** True pairs that were never compared, and did not merge through other records. */
  readonly missedByBlocking: { readonly count: number; readonly samples: readonly LabelledPair[] };
  readonly falseMerges: readonly LabelledPair[];
  readonly missedMerges: readonly LabelledPair[];
}
