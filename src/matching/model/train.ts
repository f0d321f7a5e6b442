import { Rivalry } from "../cluster/rivalry.js";
import { Comparer } from "../compare/comparer.js";
import type { Records } from "../records/records.js";
import type { PairDecision } from "../types.js";
import { findDependence } from "./dependence.js";
import { Estimator } from "./estimator.js";
import type { Model, Profile, Weights } from "./model.js";

import { States } from "./states.js";
import { type Tally, tally } from "./tally.js";
import { gatherTrainingPairs, type Population, populationOf, type TrainingPairs } from "./training-pairs.js";

const ROUNDS = 8;
/** Dependence is looked for after these rounds, once most pairs are told apart. */
const DEPENDENCE_ROUNDS = [1, 4];
/** Data is taken to come with this many more records, in which one in four has a match, which steadies small data. */
const PRIOR_RECORDS = 100;
/** However few records of a source seem to lack a match, this share is taken to. */
const LEAST_UNMATCHED = 0.1;

function emptyTally(states: States, relations: number): Tally {
  const none = new Float64Array(states.count);
  return {
    probabilities: none,
    matches: 0,
    matching: none,
    unrelated: none,
    relations: Array(relations).fill({ pairs: 0, shared: none, chance: none }),
  };
}

/** By source, the share of its records' seats in distinct sources that no match takes. */
function estimateUnmatched(
  pairs: TrainingPairs,
  rivalry: Rivalry,
  { probabilities }: Tally,
  sources: Uint16Array,
  distinct: readonly number[],
): number[] {
  const taken = pairs.sourceSizes.map(() => 0);
  for (let side = 0; side < 2 * (pairs.candidates.count - pairs.labels.length); side++) {
    if (rivalry.hasSeat(side)) taken[sources[rivalry.recordAt(side)]] += probabilities[side >> 1] * pairs.scale;
  }
  return pairs.sourceSizes.map((size, source) => {
    const seats = size * distinct.filter((other) => other !== source).length;
    return Math.max(LEAST_UNMATCHED, 1 - taken[source] / (seats + 10));
  });
}

const LEAST_RANDOM_MATCHES = 20;

/**
 * Blocking lists few of the pairs within a large entity. Where there are such entities, random pairs hold enough
 * matches to stand for the rest; each is worth `scale` candidates.
 */
function withUnblocked(found: Tally, random: Tally, scale: number): Tally {
  const unblocked = random.matches * scale - found.matches;
  if (random.matches < LEAST_RANDOM_MATCHES || unblocked <= 0) return found;
  const matching = found.matching.map((count, state) => count + (random.matching[state] * unblocked) / random.matches);
  return { ...found, matches: found.matches + unblocked, matching };
}

/** Learns the weights without labels, by expectation maximisation from priors by kind. Decisions count as labels. */
export function train(
  profile: Profile,
  records: Records,
  candidates: readonly Int32Array[],
  decisions: readonly PairDecision[],
  population?: Population,
): Model {
  const { layout, settings } = profile;
  const states = new States(layout);
  const comparer = new Comparer(profile, records);
  const chances = comparer.lanes.map((lane) => lane.chance);
  const isLearned = settings.scoring === "learned";
  const blocked = isLearned ? candidates : [];
  const whole = population ?? populationOf(records, blocked);
  const pairs = gatherTrainingPairs(comparer, records, blocked, settings.distinct, decisions, whole);
  const unlabelled = pairs.candidates.count - pairs.labels.length;
  const contested = {
    left: pairs.candidates.left.subarray(0, unlabelled),
    right: pairs.candidates.right.subarray(0, unlabelled),
  };
  const rivalry = settings.distinct.length > 0 ? new Rivalry(contested, records.sources, settings.distinct) : undefined;
  const estimator = new Estimator(layout, states, chances, rivalry !== undefined);
  const { priors } = estimator;
  const possible = pairs.possible + PRIOR_RECORDS * (pairs.total + PRIOR_RECORDS / 2);
  const oddsOf = (count: number): number => (count + PRIOR_RECORDS / 4) / Math.max(possible - count, possible / 100);

  const maximize = (found: Tally, random: Tally, fixed: Pick<Weights, "parents" | "dependence">): Weights => {
    const u = estimator.unrelated(random, found, pairs.scale / possible);
    const m = estimator.matching(found, u);
    const relations = priors.map((prior, i) => ({
      label: prior.label,
      prior: oddsOf(found.relations[i].pairs * pairs.scale) / priors.length,
      ...estimator.relation(prior, found.relations[i], m),
    }));
    const unmatched =
      rivalry && found.matches > 0 ? estimateUnmatched(pairs, rivalry, found, records.sources, settings.distinct) : [];
    return {
      parents: fixed.parents,
      dependence: fixed.dependence,
      prior: oddsOf(found.matches * pairs.scale),
      m,
      u,
      relations,
      unmatched,
    };
  };

  const nothing = emptyTally(states, priors.length);
  const first = maximize(nothing, nothing, findDependence(layout, states, chances, []));
  const start = oddsOf(pairs.total / 4);
  let weights: Weights = {
    ...first,
    prior: start,
    relations: first.relations.map((relation) => ({ ...relation, prior: start })),
  };
  let random = tally(weights, states, pairs.random);

  for (let round = 0; isLearned && round < ROUNDS; round++) {
    const found = tally(weights, states, pairs.candidates, { labels: pairs.labels, rivalry });
    if (round % 3 === 2 || random.matches >= LEAST_RANDOM_MATCHES) random = tally(weights, states, pairs.random);
    weights = maximize(withUnblocked(found, random, possible / pairs.random.count / pairs.scale), random, weights);
    if (!DEPENDENCE_ROUNDS.includes(round)) continue;
    weights = {
      ...weights,
      ...findDependence(layout, states, chances, [
        [pairs.candidates, found.probabilities],
        [pairs.random, random.probabilities],
      ]),
    };
  }
  return { ...profile, weights };
}
