// What the client and the program on the executors agree on. Spark writes rows to the program as lines with tabs
// between their fields, and reads back lines of numbers with commas between them.
import type { Model, PairDecision } from "../../../matching/index.js";
import type { MatcherJob } from "../../matcher.js";

export type PhaseName = "keys" | "score" | "cluster" | "match";

/** The same for every task of a phase. It is saved as JSON. */
export interface Brief {
  readonly model: Model;
  readonly sources: MatcherJob["sources"];
  /** By the records' `ORDER`. */
  readonly decisions: readonly PairDecision[];
  /** Each ballot's column if the matcher reads it, and otherwise null: a record's line then brings its vote. */
  readonly ballots: readonly (string | null)[];
}

/**
 * Lines come sorted by their first three fields. Those of one group are worked on together.
 * - A record: group, `RECORD`, `ORDER`, source, and a JSON array of its key, its values and its votes.
 * - A pair: group, `PAIR`, the left's `ORDER`, the right's, and their weight.
 */
export const INPUT = { record: 0, pair: 1 } as const;

/** The first number of a line of output, in the phases that give several kinds. */
export const OUTPUT = { pair: 0, histogram: 1, verdict: 2, review: 3, link: 4 } as const;
