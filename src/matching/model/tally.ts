import type { Rivalry } from "../cluster/rivalry.js";
import { MISSING } from "../compare/scale.js";
import { Likelihood } from "./likelihood.js";
import type { Weights } from "./model.js";
import type { States } from "./states.js";
import type { ComparedPairs, TrainingPairs } from "./training-pairs.js";

/** Expected counts of pairs, in the units of the sample. */
export interface Tally {
  /** For each pair, the probability that it is a match. */
  readonly probabilities: Float64Array;
  readonly matches: number;
  /** By state. */
  readonly matching: Float64Array;
  readonly unrelated: Float64Array;
  readonly relations: readonly { pairs: number; readonly shared: Float64Array; readonly chance: Float64Array }[];
}

/** The likelihood's last pair adds `share` to the count of each of its states. */
function addStates({ state }: Likelihood, counts: Float64Array, share: number): void {
  for (let index = 0; index < state.length; index++) if (state[index] !== MISSING) counts[state[index]] += share;
}

/** The same for a relation, where each agreement is partly due to the relation and partly to chance. */
function addRelated(likelihood: Likelihood, relation: number, counts: Tally["relations"][number], share: number): void {
  const { state } = likelihood;
  counts.pairs += share;
  for (let index = 0; index < state.length; index++) {
    if (state[index] === MISSING) continue;
    const byChance = share * likelihood.chanceShare(relation, index);
    counts.chance[state[index]] += byChance;
    counts.shared[state[index]] += share - byChance;
  }
}

/** Shares this small are left out, which spares most pairs most of the work. */
const NEGLIGIBLE = 1e-4;

function addPair(likelihood: Likelihood, counts: Omit<Tally, "matches">, probability: number): void {
  const { odds } = likelihood;
  let others = 1;
  for (let i = 1; i < odds.length; i++) others += odds[i];
  const asUnrelated = (1 - probability) / others;
  if (probability > NEGLIGIBLE) addStates(likelihood, counts.matching, probability);
  if (asUnrelated > NEGLIGIBLE) addStates(likelihood, counts.unrelated, asUnrelated);
  for (let i = 1; i < odds.length; i++) {
    if (asUnrelated * odds[i] > NEGLIGIBLE) addRelated(likelihood, i, counts.relations[i - 1], asUnrelated * odds[i]);
  }
}

/** Adds every pair. Where `probabilities` has NaN, the pair's own odds decide, and it is filled in. */
function addPairs(likelihood: Likelihood, pairs: ComparedPairs, counts: Omit<Tally, "matches">): void {
  const { probabilities } = counts;
  for (let pair = 0; pair < pairs.count; pair++) {
    const odds = likelihood.weigh(pairs, pair * likelihood.state.length);
    if (Number.isNaN(probabilities[pair])) probabilities[pair] = odds / (1 + odds);
    addPair(likelihood, counts, probabilities[pair]);
  }
}

/** The expectation step: shares out each pair among match, relations and unrelated, by the weights so far. */
export function tally(
  weights: Weights,
  states: States,
  pairs: ComparedPairs,
  known?: Pick<TrainingPairs, "labels"> & { rivalry?: Rivalry },
): Tally {
  const likelihood = new Likelihood(weights, states);
  const labels = known?.labels ?? [];
  const probabilities = new Float64Array(pairs.count).fill(Number.NaN);
  probabilities.set(labels.map(Number), pairs.count - labels.length);
  if (known?.rivalry) {
    const odds = probabilities
      .subarray(0, pairs.count - labels.length)
      .map((_, pair) => likelihood.weigh(pairs, pair * likelihood.state.length));
    known.rivalry.settle(odds, weights.unmatched);
    probabilities.set(odds.map((own) => own / (1 + own)));
  }
  const byState = (): Float64Array => new Float64Array(states.count);
  const relations = weights.relations.map(() => ({ pairs: 0, shared: byState(), chance: byState() }));
  const counts = { probabilities, matching: byState(), unrelated: byState(), relations };
  addPairs(likelihood, pairs, counts);
  return { ...counts, matches: probabilities.reduce((total, probability) => total + probability, 0) };
}
