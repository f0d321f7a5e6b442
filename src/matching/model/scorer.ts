import { Comparer } from "../compare/comparer.js";
import { jaroWinkler, tokenSortRatio } from "../compare/similarity.js";
import { KINDS } from "../kinds.js";
import { cellOf, equalCells, type Records, shareValue } from "../records/records.js";
import { Likelihood } from "./likelihood.js";
import type { Model } from "./model.js";
import { Screen } from "./screen.js";
import { States } from "./states.js";

/** Scores pairs of one set of records. What it found for a pair stays readable until the next call. */
export class Scorer {
  readonly comparer: Comparer;
  readonly likelihood: Likelihood;
  /** Under similarity scoring, each comparison's similarity; NaN where it is missing. */
  readonly similarities: Float64Array;
  readonly isLearned: boolean;
  private readonly screen: Screen;

  constructor(
    readonly model: Model,
    readonly records: Records,
  ) {
    this.comparer = new Comparer(model, records);
    const states = new States(model.layout);
    this.likelihood = new Likelihood(model.weights, states);
    this.screen = new Screen(model, states, this.comparer);
    this.similarities = new Float64Array(model.layout.comparisons.length);
    this.isLearned = model.settings.scoring === "learned";
  }

  /** The odds of a match, by the fields alone. Under similarity scoring, the mean similarity written as odds. */
  odds(a: number, b: number): number {
    if (!this.isLearned) {
      const mean = this.meanSimilarity(a, b);
      return Math.min(1e9, mean / (1 - mean));
    }
    this.comparer.compare(a, b);
    return this.likelihood.weigh(this.comparer, 0);
  }

  /** The same, or 0 as soon as the odds fall below `hopeless`. */
  screenedOdds(a: number, b: number, hopeless: number): number {
    if (!this.isLearned) return this.odds(a, b);
    return this.screen.passes(a, b, hopeless) ? this.likelihood.weigh(this.comparer, 0) : 0;
  }

  /** The index of the first exact key on which the records agree, or -1. */
  exactKey(a: number, b: number): number {
    const { exact } = this.model.layout;
    for (let key = 0; key < exact.length; key++)
      if (exact[key].every((slots) => shareValue(this.records, a, b, slots))) return key;
    return -1;
  }

  private meanSimilarity(a: number, b: number): number {
    const { comparisons } = this.model.layout;
    let total = 0;
    let count = 0;
    for (let index = 0; index < comparisons.length; index++) {
      const { slots, kind } = comparisons[index];
      let best = -1;
      for (const first of slots) {
        for (const second of slots) {
          best = Math.max(
            best,
            this.similarity(cellOf(this.records, a, first), cellOf(this.records, b, second), KINDS[kind].allOrNothing),
          );
        }
      }
      this.similarities[index] = best < 0 ? Number.NaN : best;
      if (best < 0) continue;
      total += best;
      count++;
    }
    return count === 0 ? 0 : total / count;
  }

  /** From 0 to 1, or -1 if either value is missing. */
  private similarity(a: number, b: number, allOrNothing: boolean | undefined): number {
    const { cells, bytes } = this.records;
    if (cells[a + 1] === 0 || cells[b + 1] === 0) return -1;
    if (allOrNothing) return Number(equalCells(this.records, a, b));
    const spelling = jaroWinkler(bytes, cells[a], cells[a + 3], cells[b], cells[b + 3]);
    return spelling === 1
      ? 1
      : Math.max(spelling, tokenSortRatio(bytes, cells[a], cells[a + 3], cells[b], cells[b + 3]));
  }
}
