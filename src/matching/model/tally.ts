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

/** The expectation step: shares out each pair among match, relations and unrelated, by the weights so far. */
export function tally(
  weights: Weights,
  states: States,
  pairs: ComparedPairs,
  known?: Pick<TrainingPairs, "labels"> & { rivalry?: Rivalry },
): Tally {
  const likelihood = new Likelihood(weights, states);
  const { odds, state, surprise } = likelihood;
  const width = state.length;
  const labels = known?.labels ?? [];
  const firstLabelled = pairs.count - labels.length;
  const probabilities = new Float64Array(pairs.count);
  if (known?.rivalry) {
    for (let pair = 0; pair < firstLabelled; pair++) probabilities[pair] = likelihood.weigh(pairs, pair * width);
    known.rivalry.settle(probabilities.subarray(0, firstLabelled), weights.unmatched);
  }
  const byState = (): Float64Array => new Float64Array(states.count);
  const [matching, unrelated] = [byState(), byState()];
  const relations = weights.relations.map(() => ({ pairs: 0, shared: byState(), chance: byState() }));
  let matches = 0;
  for (let pair = 0; pair < pairs.count; pair++) {
    const ownOdds = likelihood.weigh(pairs, pair * width);
    const matchOdds = known?.rivalry ? probabilities[pair] : ownOdds;
    const probability = pair < firstLabelled ? matchOdds / (1 + matchOdds) : Number(labels[pair - firstLabelled]);
    probabilities[pair] = probability;
    matches += probability;
    let others = 1;
    for (let i = 1; i < odds.length; i++) others += odds[i];
    const asUnrelated = (1 - probability) / others;
    for (let index = 0; index < width; index++) {
      if (state[index] === MISSING) continue;
      matching[state[index]] += probability;
      unrelated[state[index]] += asUnrelated;
    }
    for (let i = 1; i < odds.length; i++) {
      const asRelated = asUnrelated * odds[i];
      if (!(asRelated > 1e-3)) continue;
      const { shared, chance } = weights.relations[i - 1];
      const counts = relations[i - 1];
      counts.pairs += asRelated;
      for (let index = 0; index < width; index++) {
        const own = state[index];
        if (own === MISSING) continue;
        const byChance = (asRelated * chance[own]) / (chance[own] + shared[own] * surprise[index]);
        counts.chance[own] += byChance;
        counts.shared[own] += asRelated - byChance;
      }
    }
  }
  return { probabilities, matches, matching, unrelated, relations };
}
