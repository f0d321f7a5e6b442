import type { Comparison } from "../records/layout.js";
import type { Relation } from "./model.js";
import type { RelationPrior } from "./relations.js";
import { CONTEXTS, PARENT_AGREES, PARENT_DIFFERS, type States } from "./states.js";
import type { Tally } from "./tally.js";

/** A prior share counts as much as this many pairs. */
const PRIOR_PAIRS = 20;
/** At most this share of matches differs outright in what tells related records apart. */
const MOST_DIFFERENT = 0.2;

export function sum(values: ArrayLike<number>, start = 0, end = values.length): number {
  let total = 0;
  for (let i = start; i < end; i++) total += values[i];
  return total;
}

function normalized(shares: readonly number[]): number[] {
  const total = sum(shares);
  return shares.map((share) => share / total);
}

function smoothed(counts: Float64Array, first: number, prior: readonly number[]): number[] {
  return normalized(prior.map((share, level) => counts[first + level] + PRIOR_PAIRS * share));
}

/** Pools neighbouring levels until no level weighs more than the one before it, and returns the changed `m`. */
function monotone(m: readonly number[], u: readonly number[]): number[] {
  const pools: { m: number; u: number; size: number }[] = [];
  for (let level = 0; level < m.length; level++) {
    let pool = { m: m[level], u: u[level], size: 1 };
    for (let last = pools.at(-1); last && last.m / last.u < pool.m / pool.u; last = pools.at(-1)) {
      pools.pop();
      pool = { m: last.m + pool.m, u: last.u + pool.u, size: last.size + pool.size };
    }
    pools.push(pool);
  }
  return pools
    .flatMap((pool) => Array<number>(pool.size).fill(pool.m / pool.u))
    .map((ratio, level) => ratio * u[level]);
}

/** A comparison's counts by level, over all contexts. */
function byLevel(states: States, index: number, counts: Float64Array): Float64Array {
  return Float64Array.from(states.scales[index].levels, (_, level) => {
    let total = 0;
    for (let context = 0; context < CONTEXTS; context++) total += counts[states.first(index, context) + level];
    return total;
  });
}

/** Each state's share of matches. `apart` says which comparisons tell related records apart. */
export function estimateMatching(
  states: States,
  { matching }: Tally,
  u: readonly number[],
  apart: readonly boolean[],
): number[] {
  return states.scales.flatMap(({ levels, ordered }, index) => {
    const overall = smoothed(
      byLevel(states, index, matching),
      0,
      levels.map((level) => level.m),
    );
    const last = levels.length - 1;
    return Array.from({ length: CONTEXTS }, (_, context) => {
      // A part tends to go the way of its parent: people who move change street and postcode together.
      const lean = { [PARENT_AGREES]: 0.3, [PARENT_DIFFERS]: 6 }[context] ?? 1;
      const first = states.first(index, context);
      const m = smoothed(matching, first, normalized(overall.with(last, overall[last] * lean)));
      const bounded =
        apart[index] && m[last] > MOST_DIFFERENT
          ? normalized(m.with(last, ((1 - m[last]) * MOST_DIFFERENT) / (1 - MOST_DIFFERENT)))
          : m;
      return ordered ? monotone(bounded, u.slice(first, first + levels.length)) : bounded;
    }).flat();
  });
}

/**
 * Each state's share of unrelated pairs. Equality is known from the counts of values. Other levels come from random
 * pairs, or from the unrelated candidates, each `candidateShare` of all pairs, where they are too rare to be drawn.
 */
export function estimateUnrelated(
  states: States,
  chances: readonly number[],
  random: Tally,
  candidates: Tally,
  candidateShare: number,
): number[] {
  return states.scales.flatMap(({ levels }, index) => {
    const drawn = byLevel(states, index, random.unrelated);
    const blocked = byLevel(states, index, candidates.unrelated);
    const total = sum(drawn);
    const u = levels.slice(0, -1).map(({ perEqual }, level) => {
      if (level === 0) return chances[index];
      const expected = Math.min(perEqual * chances[index], 0.5 / levels.length);
      return Math.max((drawn[level] + 1) / (total + 1 / expected), blocked[level] * candidateShare);
    });
    u.push(Math.max(0.01, 1 - sum(u)));
    return Array.from({ length: CONTEXTS }, () => u).flat();
  });
}

/** Where the pairs of a relation that `resembles` are expected among the levels of text. */
const RESEMBLANCE = [0.01, 0.01, 0.03, 0.06, 0.12, 0.17, 0.2, 0.2, 0.15, 0.04, 0.01];

export function estimateRelation(
  states: States,
  comparisons: readonly Comparison[],
  prior: RelationPrior,
  counts: Tally["relations"][number],
  m: readonly number[],
): Pick<Relation, "shared" | "chance"> {
  const shared: number[] = [];
  const chance: number[] = [];
  for (const [index, { kind }] of comparisons.entries()) {
    const size = states.scales[index].levels.length;
    for (let context = 0; context < CONTEXTS; context++) {
      const first = states.first(index, context);
      const asMatches = m.slice(first, first + size);
      const isApart = prior.apart.includes(kind);
      const expected = prior.shares[kind] ?? prior.otherwise;
      const inCommon = sum(counts.shared, first, first + size);
      const learned =
        (inCommon + PRIOR_PAIRS * expected) / (inCommon + sum(counts.chance, first, first + size) + PRIOR_PAIRS);
      const share = isApart ? expected : learned;
      const isFree = !isApart && size === RESEMBLANCE.length;
      const levels = isFree ? smoothed(counts.shared, first, prior.resembles ? RESEMBLANCE : asMatches) : asMatches;
      shared.push(...levels.map((level) => share * level));
      chance.push(...levels.map(() => 1 - share));
    }
  }
  return { shared, chance };
}
