import { type ReactNode, useMemo } from "react";
import { formatShare, listed } from "../../../src/core/words.js";
import type { Evidence as Item, PairExplanation } from "../../../src/matching/types.js";
import { type Weight, WeightChart } from "./weight-chart.js";
import { labelOf } from "./words.js";

const BACKGROUND = new Map([
  ["prior", "Odds before looking"],
  ["related", "Could be relatives"],
]);

function weightOf({ name, columns, level, weight }: Item): Weight {
  const background = columns.length === 0 && BACKGROUND.get(name);
  return { label: background || `${labelOf(name)}: ${level}`, weight, background: Boolean(background) };
}

/** Why two records score as they do, field by field. */
export function Evidence({ explanation }: { readonly explanation: PairExplanation }): ReactNode {
  const { evidence, exact, conflicts, score, weight } = explanation;
  const weights = useMemo(() => evidence.map(weightOf), [evidence]);
  // Under similarity scoring the weights are parts of the score itself, and so are small.
  const digits = score === weight ? 2 : 1;
  return (
    <div className="stack tight">
      <WeightChart weights={weights} digits={digits} />
      <p className="muted small">
        Taken alone, these two records are a {formatShare(score)} match.
        {exact && ` They share the key ${listed(exact)}.`}
        {conflicts.length > 0 && ` They differ in ${listed(conflicts)}, which must agree.`}
      </p>
    </div>
  );
}
