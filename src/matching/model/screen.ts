import { type Comparer, UNGRADED } from "../compare/comparer.js";
import { MISSING } from "../compare/scale.js";
import type { Model } from "./model.js";
import { NO_PARENT, type States } from "./states.js";

/**
 * Compares a pair in stages and gives up once a match is out of reach. After each stage it knows the odds of a match
 * given what it has seen, with "differs somehow" as one level, so a pair dropped at odds `x` is a match `x` of the time.
 */
export class Screen {
  /** By comparison, the state of its level 0, and the likelihood ratio of its values not being equal. */
  private readonly firsts: Int32Array;
  private readonly unequal: Float64Array;
  /** A part of an address differs along with the rest, so its differing is not held against a pair here. */
  private readonly leastRatio: Float64Array;
  private readonly m: Float64Array;
  private readonly u: Float64Array;
  private readonly prior: number;

  constructor(
    { weights, statistics }: Model,
    states: States,
    private readonly comparer: Comparer,
  ) {
    this.m = Float64Array.from(weights.m);
    this.u = Float64Array.from(weights.u);
    this.prior = weights.prior;
    this.firsts = Int32Array.from(weights.parents, (_, index) => states.first(index, NO_PARENT));
    this.leastRatio = Float64Array.from(weights.parents, (parents) => Number(parents.length > 0));
    this.unequal = Float64Array.from(this.firsts, (first, index) => {
      // The pair may have been found by a word of these very values, so they are given the benefit of the doubt.
      if (statistics[index].pieces)
        return Math.max(
          ...states.scales[index].levels.map((_, level) => this.m[first + level] / this.u[first + level]),
        );
      return Math.max(this.leastRatio[index], (1 - this.m[first]) / Math.max(0.01, 1 - this.u[first]));
    });
  }

  /** Whether the pair was compared in full, its odds never having fallen below `leastOdds`. */
  passes(a: number, b: number, leastOdds: number): boolean {
    const { comparer, unequal } = this;
    const { levels } = comparer;
    comparer.begin(a, b);
    let odds = this.prior;
    for (let index = 0; index < levels.length; index++)
      odds *= levels[index] === UNGRADED ? unequal[index] : this.ratio(index);
    for (let index = 0; index < levels.length; index++) {
      if (levels[index] !== UNGRADED) continue;
      if (odds < leastOdds) return false;
      comparer.grade(index);
      odds *= this.ratio(index) / unequal[index];
    }
    comparer.finish();
    return true;
  }

  private ratio(index: number): number {
    const { levels, commonness } = this.comparer;
    if (levels[index] === MISSING) return 1;
    const state = this.firsts[index] + levels[index];
    return Math.max(this.leastRatio[index], this.m[state] / (this.u[state] * commonness[index]));
  }
}
