import { MISSING } from "../compare/scale.js";
import type { Weights } from "./model.js";
import { PARENT_AGREES, type States } from "./states.js";

/** The outcomes of comparing pairs: one entry for each comparison of each pair. See `Comparer`. */
export interface Outcomes {
  readonly levels: Int8Array;
  readonly commonness: Float64Array;
  readonly leastChance: Float64Array;
}

/** Weighs the outcome of a pair as a match, as each relation, and as unrelated; holds the result until the next call. */
export class Likelihood {
  /** The odds against being unrelated: of a match, then of each relation. */
  readonly odds: Float64Array;
  /** By comparison, its state or `MISSING`. */
  readonly state: Int32Array;
  /** By comparison, one over the chance of its outcome in an unrelated pair. */
  readonly surprise: Float64Array;
  private readonly m: Float64Array;
  private readonly u: Float64Array;
  private readonly dependence: Float64Array;
  private readonly shared: Float64Array;
  private readonly chance: Float64Array;
  private readonly priors: Float64Array;
  private readonly parents: Weights["parents"];

  constructor(
    weights: Weights,
    private readonly states: States,
  ) {
    this.priors = Float64Array.from([weights.prior, ...weights.relations.map((relation) => relation.prior)]);
    this.odds = new Float64Array(this.priors.length);
    this.parents = weights.parents;
    this.state = new Int32Array(weights.parents.length);
    this.surprise = new Float64Array(weights.parents.length);
    this.m = Float64Array.from(weights.m);
    this.u = Float64Array.from(weights.u);
    this.shared = Float64Array.from(weights.relations.flatMap((relation) => relation.shared));
    this.chance = Float64Array.from(weights.relations.flatMap((relation) => relation.chance));
    this.dependence = new Float64Array(states.count);
    for (const [index, dependence] of weights.dependence.entries()) {
      this.dependence.fill(dependence, states.first(index, PARENT_AGREES), states.first(index, PARENT_AGREES + 1));
    }
  }

  /** The odds that the pair whose outcomes start at `at` is a match, against all else. */
  weigh({ levels, commonness, leastChance }: Outcomes, at: number): number {
    const { odds, priors, m, shared, chance } = this;
    const stateCount = m.length;
    for (let i = 0; i < odds.length; i++) odds[i] = priors[i];
    for (let index = 0; index < this.state.length; index++) {
      if (levels[at + index] === MISSING) {
        this.state[index] = MISSING;
        continue;
      }
      const state = this.states.of(index, this.parents[index], levels, at);
      const byChance = Math.max(this.u[state] * commonness[at + index], m[state] * leastChance[at + index]);
      const surprise = 1 / (byChance + this.dependence[state] * (m[state] - byChance));
      this.state[index] = state;
      this.surprise[index] = surprise;
      odds[0] *= m[state] * surprise;
      for (let i = 1, own = state; i < odds.length; i++, own += stateCount)
        odds[i] *= chance[own] + shared[own] * surprise;
      this.keepFinite();
    }
    return this.matchOdds();
  }

  /** How many times as likely the last pair's outcome in this comparison is in a match as in an unrelated pair. */
  ratio(index: number): number {
    return this.state[index] === MISSING ? 1 : this.m[this.state[index]] * this.surprise[index];
  }

  /** The same for a relation, which is numbered as in `odds`. */
  relationRatio(relation: number, index: number): number {
    const own = (relation - 1) * this.m.length + this.state[index];
    return this.state[index] === MISSING ? 1 : this.chance[own] + this.shared[own] * this.surprise[index];
  }

  /** If the last pair is so related, the probability that its outcome in this comparison is still down to chance. */
  chanceShare(relation: number, index: number): number {
    return this.chance[(relation - 1) * this.m.length + this.state[index]] / this.relationRatio(relation, index);
  }

  /** Hundreds of agreeing columns would overflow. By then "unrelated" is out of the question, and only ratios matter. */
  keepFinite(): void {
    const { odds } = this;
    if (odds[0] > 1e150) for (let i = 0; i < odds.length; i++) odds[i] *= 1e-50;
  }

  matchOdds(): number {
    const { odds } = this;
    let against = 1;
    for (let i = 1; i < odds.length; i++) against += Math.min(odds[i], 1e300);
    return odds[0] / against;
  }
}
