import { MISSING } from "../compare/scale.js";
import { KINDS } from "../kinds.js";
import { ADDRESS_KINDS, type Layout } from "../records/layout.js";
import type { Weights } from "./model.js";
import type { States } from "./states.js";
import type { ComparedPairs } from "./training-pairs.js";

/** One comparison depends on another if, among pairs that are no match, it agrees this often when the other does. */
const DEPENDENT_RATE = 0.7;
const LEAST_PAIRS = 20;

/** Pairs, with the probability that each is a match. */
export type Judged = readonly [pairs: ComparedPairs, probabilities: Float64Array];

/** Among pairs that are no match and agree in `parent`: how many have `child`, and how many agree in it. */
function countAgreements(states: States, samples: readonly Judged[]): { present: Float64Array; agreed: Float64Array } {
  const width = states.scales.length;
  const agreeing = states.scales.map((scale) => scale.agreeing);
  const present = new Float64Array(width * width);
  const agreed = new Float64Array(width * width);
  for (const [{ count, levels }, probabilities] of samples) {
    for (let pair = 0, at = 0; pair < count; pair++, at += width) {
      if (probabilities[pair] > 0.5) continue;
      for (let parent = 0; parent < width; parent++) {
        if (levels[at + parent] === MISSING || levels[at + parent] >= agreeing[parent]) continue;
        for (let child = 0; child < width; child++) {
          if (levels[at + child] === MISSING) continue;
          present[parent * width + child]++;
          if (levels[at + child] < agreeing[child]) agreed[parent * width + child]++;
        }
      }
    }
  }
  return { present, agreed };
}

/** Finds the comparisons that agree because another does, as a website does with the company, and by how much. */
export function findDependence(
  layout: Layout,
  states: States,
  chances: readonly number[],
  samples: readonly Judged[],
): Pick<Weights, "parents" | "dependence"> {
  const { comparisons } = layout;
  const width = comparisons.length;
  const { present, agreed } = countAgreements(states, samples);
  /** How much of the way from chance to certainty the child's agreement goes once the parent agrees. */
  const lift = (parent: number, child: number, priorPairs: number): number => {
    const rate = (agreed[parent * width + child] + 0.8 * priorPairs) / (present[parent * width + child] + priorPairs);
    return Math.max(0, (rate - chances[child]) / (1 - chances[child] + 1e-9));
  };
  const parents = comparisons.map(({ kind, parents: fixed }, child) => {
    const isOwnThing = KINDS[kind].reach === "unique" || [...ADDRESS_KINDS, "givenName", "familyName"].includes(kind);
    if (fixed.length > 0 || isOwnThing) return fixed;
    // Only a finer comparison can be a parent, which rules out cycles.
    return [...comparisons.keys()]
      .filter(
        (parent) =>
          (chances[parent] - chances[child] || parent - child) < 0 && present[parent * width + child] >= LEAST_PAIRS,
      )
      .filter((parent) => lift(parent, child, 0) >= DEPENDENT_RATE)
      .sort((a, b) => lift(b, child, 0) - lift(a, child, 0));
  });
  return {
    parents,
    dependence: parents.map((own, child) =>
      own.length === 0 ? 0 : Math.min(0.98, Math.max(0.02, lift(own[0], child, 5))),
    ),
  };
}
