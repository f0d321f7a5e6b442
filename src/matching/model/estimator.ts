import { TEXT_SCALE } from "../compare/text.js";
import { KINDS } from "../kinds.js";
import { isIdentifying, type Layout, standsAlone } from "../records/layout.js";
import type { Relation } from "./model.js";
import { MOST_DISAGREEING, type RelationPrior, type Role, relationsOf, rolesOf } from "./relations.js";
import { limited, monotone, normalized, PRIOR_PAIRS, smoothed, sum } from "./shares.js";
import { CONTEXTS, PARENT_AGREES, PARENT_DIFFERS, type States } from "./states.js";
import type { Tally } from "./tally.js";

/** The first level of text that is no more than 40% alike. */
const UNLIKE = 7;
/** The last level of text that is over 80% alike. */
const NEARLY_EQUAL = 2;
/** A part goes the way of its parent: who moves changes street and postcode together. By context, the odds of differing. */
const LEAN: Readonly<Record<number, number>> = { [PARENT_AGREES]: 0.3, [PARENT_DIFFERS]: 6 };

/** A slip that the data does not show can still come with the next record, so it keeps this much of its prior share. */
const LEAST_OF_PRIOR = 0.05;

/** Where the pairs of merely similar things are expected among the levels of text. */
const SIMILAR_TEXT = [0.005, 0.01, 0.02, 0.04, 0.08, 0.15, 0.22, 0.25, 0.17, 0.045, 0.01];
/** The same for model codes. */
const SIMILAR_CODES = [0.002, 0.02, 0.03, 0.6, 0.348];
/**
 * Names of different things get fewer as they get more alike, so a rise towards "equal" is made of matches. Each level
 * holds at most this share of the pairs of the next, among related things and among unrelated ones.
 */
const [RELATED_THINNING, UNRELATED_THINNING] = [0.6, 0.3];
/** On that ground alone, a level is given no more matches than this share of those that are equal. */
const MOST_PER_EQUAL = 0.4;

/** The maximisation step: turns expected counts of pairs into shares by state. */
export class Estimator {
  readonly priors: readonly RelationPrior[];
  private readonly roles: readonly Role[];

  constructor(
    private readonly layout: Layout,
    private readonly states: States,
    /** By comparison, the chance that two unrelated records are equal in it. */
    private readonly chances: readonly number[],
    /** Whether candidates compete, which is a way of its own to tell matches from the merely similar. */
    private readonly contested: boolean,
  ) {
    this.priors = relationsOf(layout);
    this.roles = rolesOf(layout);
  }

  /** Each state's share of matches. */
  matching({ matching }: Tally, u: readonly number[]): number[] {
    return this.states.scales.flatMap((scale, index) => {
      const overall = smoothed(
        this.byLevel(index, matching),
        0,
        scale.levels.map((level) => level.m),
      );
      const last = overall.length - 1;
      const role = this.roles[index];
      const limit =
        role === "title" || this.priors.some(({ apart }) => apart.includes(role)) ? (MOST_DISAGREEING[role] ?? 1) : 1;
      return Array.from({ length: CONTEXTS }, (_, context) => {
        const first = this.states.first(index, context);
        const learned = smoothed(matching, first, normalized(overall.with(last, overall[last] * (LEAN[context] ?? 1))));
        const m = limited(
          normalized(
            learned.map((share, level) =>
              Math.max(share, level < scale.agreeing && !scale.ordered ? LEAST_OF_PRIOR * scale.levels[level].m : 0),
            ),
          ),
          scale === TEXT_SCALE ? UNLIKE : scale.agreeing,
          limit,
        );
        return scale.ordered ? monotone(m, u.slice(first, first + m.length)) : m;
      }).flat();
    });
  }

  /**
   * Each state's share of unrelated pairs. Equality is known from the counts of values. Other levels come from random
   * pairs, or from the unrelated candidates, each `candidateShare` of all pairs, where they are too rare to be drawn.
   */
  unrelated(random: Tally, candidates: Tally, candidateShare: number): number[] {
    return this.states.scales.flatMap((scale, index) => {
      const drawn = this.byLevel(index, random.unrelated);
      const blocked = this.byLevel(index, candidates.unrelated);
      const u = scale.levels.slice(0, -1).map(({ perEqual }, level) => {
        if (level === 0) return this.chances[index];
        const expected = Math.min(perEqual * this.chances[index], 0.5 / scale.levels.length);
        return Math.max((drawn[level] + 1) / (sum(drawn) + 1 / expected), blocked[level] * candidateShare);
      });
      if (scale === TEXT_SCALE && isIdentifying(this.layout, index))
        this.thinUnrelated(u, index, candidates, candidateShare);
      u.push(Math.max(0.01, 1 - sum(u)));
      return Array.from({ length: CONTEXTS }, () => u).flat();
    });
  }

  relation(
    prior: RelationPrior,
    counts: Tally["relations"][number],
    m: readonly number[],
  ): Pick<Relation, "shared" | "chance"> {
    const shared: number[] = [];
    const chance: number[] = [];
    for (const [index, role] of this.roles.entries()) {
      for (let context = 0; context < CONTEXTS; context++) {
        const first = this.states.first(index, context);
        const end = first + this.states.scales[index].levels.length;
        const expected = prior.shares[role] ?? prior.otherwise;
        const inCommon = sum(counts.shared, first, end);
        const learned = (inCommon + PRIOR_PAIRS * expected) / (inCommon + sum(counts.chance, first, end) + PRIOR_PAIRS);
        const share = prior.apart.includes(role) ? expected : learned;
        for (const level of this.sharedLevels(prior, index, counts.shared.subarray(first, end), m.slice(first, end))) {
          shared.push(share * level);
          chance.push(1 - share);
        }
      }
    }
    return { shared, chance };
  }

  /** How related pairs that have something in common fall among its levels: as matches do, except in text. */
  private sharedLevels(prior: RelationPrior, index: number, counts: Float64Array, asMatches: number[]): number[] {
    const role = this.roles[index];
    if (role === "modelCode") return prior.apart.includes(role) ? SIMILAR_CODES : smoothed(counts, 0, SIMILAR_CODES);
    if (prior.apart.includes(role) || KINDS[this.layout.comparisons[index].kind].scale !== TEXT_SCALE) return asMatches;
    if (!prior.similar?.includes(role)) return smoothed(counts, 0, asMatches);
    const shares = smoothed(counts, 0, SIMILAR_TEXT);
    if (role !== "title") return shares;
    for (let level = UNLIKE - 2; level >= 0; level--)
      shares[level] = Math.min(shares[level], RELATED_THINNING * shares[level + 1]);
    return normalized(shares);
  }

  private thinUnrelated(u: number[], index: number, candidates: Tally, candidateShare: number): void {
    const matching = this.byLevel(index, candidates.matching);
    const isChecked = this.contested && !standsAlone(this.layout, index);
    for (let level = UNLIKE - 1; level > 0; level--) {
      const excess = (matching[level] - MOST_PER_EQUAL * matching[0]) * candidateShare;
      const least = level <= NEARLY_EQUAL ? 0 : u[level] + (isChecked ? Math.min(0, excess) : excess);
      u[level] = Math.max(least, Math.min(u[level], UNRELATED_THINNING * u[level + 1]));
    }
  }

  /** A comparison's counts by level, over all contexts. */
  private byLevel(index: number, counts: Float64Array): Float64Array {
    return Float64Array.from(this.states.scales[index].levels, (_, level) => {
      let total = 0;
      for (let context = 0; context < CONTEXTS; context++) total += counts[this.states.first(index, context) + level];
      return total;
    });
  }
}
