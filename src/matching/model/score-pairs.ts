import { concatenate } from "../arrays.js";
import { holdingRelation } from "../cluster/guards.js";
import { prefetch, type Records } from "../records/records.js";
import { defineTask } from "../task.js";
import type { ScoredPairs } from "../types.js";
import type { Model } from "./model.js";
import { Scorer } from "./scorer.js";

export const BINS = 50;
/** A pair with lower odds than these cannot be lifted to a merge by the rest of its clusters. */
const LEAST_ODDS = 0.01;
/** A pair is given up once its odds are this share of the least that are kept. */
const HOPELESS = 0.02;
/** Records are fetched this many pairs ahead. */
const AHEAD = 64;

export interface Scores extends ScoredPairs {
  /** Counts of all the scored pairs, kept or not, in 50 equal bins from 0 to 1. */
  readonly histogram: number[];
}

/** Scores pairs, given side by side, and keeps those that clustering or review may need. */
export function scoreList(scorer: Scorer, pairs: Int32Array): Scores {
  const { settings, weights } = scorer.model;
  const lift = Math.min(1, ...weights.unmatched) ** 2;
  // A little below the threshold, for rounding.
  const leastScore = 0.999 * Math.min(settings.reviewAt, settings.mergeAt);
  const reviewOdds = leastScore / (1 - leastScore);
  const leastOdds = scorer.isLearned ? lift * Math.min(LEAST_ODDS, reviewOdds) : reviewOdds;
  const left = new Uint32Array(pairs.length / 2);
  const right = new Uint32Array(left.length);
  const weight = new Float32Array(left.length);
  const histogram = new Int32Array(BINS);
  let kept = 0;
  for (let at = 0; at < pairs.length; at += 2) {
    if (at % (2 * AHEAD) === 0) prefetch(scorer.records, pairs, at, Math.min(pairs.length, at + 2 * AHEAD));
    const a = pairs[at];
    const b = pairs[at + 1];
    const odds =
      scorer.exactKey(a, b) >= 0 ? Number.POSITIVE_INFINITY : scorer.screenedOdds(a, b, leastOdds * HOPELESS);
    histogram[Math.min(BINS - 1, (BINS - BINS / (1 + odds)) | 0)]++;
    if (odds < leastOdds && (odds === 0 || holdingRelation(scorer) < 0)) continue;
    left[kept] = a;
    right[kept] = b;
    weight[kept++] = Math.log2(odds);
  }
  return {
    left: left.slice(0, kept),
    right: right.slice(0, kept),
    weight: weight.slice(0, kept),
    histogram: [...histogram],
  };
}

export const scoreTask = defineTask(
  "score",
  ({ model, records, pairs }: { model: Model; records: Records; pairs: readonly Int32Array[] }) => {
    const scorer = new Scorer(model, records);
    return (part) => scoreList(scorer, pairs[part]);
  },
  { followsGarbage: true },
);

export function joinScores(parts: readonly Scores[]): Scores {
  return {
    left: concatenate(
      Uint32Array,
      parts.map((part) => part.left),
    ),
    right: concatenate(
      Uint32Array,
      parts.map((part) => part.right),
    ),
    weight: concatenate(
      Float32Array,
      parts.map((part) => part.weight),
    ),
    histogram: Array.from({ length: BINS }, (_, bin) => parts.reduce((sum, part) => sum + part.histogram[bin], 0)),
  };
}
