import { MISSING } from "../compare/scale.js";
import type { Scorer } from "../model/scorer.js";
import type { Forest } from "./clusters.js";

/** So many records of a cluster speak for it. */
const SPOKESMEN = 6;
/** They are chosen from so many. */
export const RING_REACH = 200;

/** Weighs two clusters against each other by comparing records of each, whether or not blocking paired them. */
export class Pooling {
  /** The base-2 log of the odds that the clusters are one entity, on evidence pooled field by field. */
  pooled = 0;
  /** The mean of the pairs' own probabilities. */
  mean = 0;
  private readonly first = new Uint32Array(SPOKESMEN);
  private readonly second = new Uint32Array(SPOKESMEN);
  private readonly counts: Int32Array;
  /** For a match and then each relation, by comparison, the sum of the pairs' likelihood ratios. */
  private readonly sums: Float64Array;

  constructor(
    private readonly scorer: Scorer,
    private readonly forest: Forest,
    /** Orders records whatever the order of the rows. */
    private readonly lotOf: (record: number) => number,
  ) {
    this.counts = new Int32Array(scorer.likelihood.state.length);
    this.sums = new Float64Array(this.counts.length * scorer.likelihood.odds.length);
  }

  /** Weighs the clusters of two records. */
  weigh(a: number, b: number): void {
    const { scorer, first, second, counts, sums } = this;
    const { likelihood } = scorer;
    const [firstCount, secondCount] = [this.choose(a, first), this.choose(b, second)];
    const width = counts.length;
    counts.fill(0);
    sums.fill(0);
    let probabilities = 0;

    for (let i = 0; i < firstCount; i++) {
      for (let j = 0; j < secondCount; j++) {
        probabilities += 1 - 1 / (1 + scorer.odds(first[i], second[j]));
        for (let index = 0; scorer.isLearned && index < width; index++) {
          if (likelihood.state[index] === MISSING) continue;
          counts[index]++;
          sums[index] += likelihood.ratio(index);
          for (let relation = 1; relation < likelihood.odds.length; relation++)
            sums[relation * width + index] += likelihood.relationRatio(relation, index);
        }
      }
    }
    this.mean = probabilities / (firstCount * secondCount);
    const { weights } = scorer.model;
    const { odds } = likelihood;
    for (let i = 0; i < odds.length; i++) odds[i] = i === 0 ? weights.prior : weights.relations[i - 1].prior;
    for (let index = 0; index < width; index++) {
      for (let i = 0; i < odds.length && counts[index] > 0; i++) odds[i] *= sums[i * width + index] / counts[index];
      likelihood.keepFinite();
    }
    this.pooled = Math.log2(scorer.isLearned ? likelihood.matchOdds() : this.mean / (1 - this.mean));
  }

  /** The record itself and, of the records that follow it in its cluster's ring, those with the lowest lots. */
  private choose(record: number, chosen: Uint32Array): number {
    const { next } = this.forest;
    let count = 1;
    chosen[0] = record;
    for (let member = next[record], seen = 0; member !== record && seen < RING_REACH; member = next[member], seen++) {
      let place = Math.min(count, SPOKESMEN - 1);
      if (count === SPOKESMEN && this.lotOf(member) >= this.lotOf(chosen[place])) continue;
      for (; place > 1 && this.lotOf(chosen[place - 1]) > this.lotOf(member); place--)
        chosen[place] = chosen[place - 1];
      chosen[place] = member;
      count = Math.min(SPOKESMEN, count + 1);
    }
    return count;
  }
}
