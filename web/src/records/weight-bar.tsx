import "./weight-bar.css";
import type { ReactNode } from "react";

/** The least and the greatest weight on a scale that several bars share. It always includes zero. */
export type Scale = readonly [least: number, most: number];

export function scaleOf(weights: readonly { readonly weight: number }[]): Scale {
  const all = weights.map(({ weight }) => weight);
  return [Math.min(0, ...all), Math.max(Number.EPSILON, ...all)];
}

interface Props {
  readonly label?: string;
  readonly weight: number;
  readonly scale: Scale;
  /** For a weight that comes from no field. */
  readonly quiet?: boolean;
}

/** One line of a chart of weights: to the right of zero for a match, and to the left against. */
export function WeightBar({ label, weight, scale: [least, most], quiet }: Props): ReactNode {
  const share = (length: number): string => `${(100 * length) / (most - least)}%`;
  // Shares of a similarity score are all below 1, and need a second digit.
  const size = Math.abs(weight).toFixed(most - least <= 1 ? 2 : 1);
  const [sign, lean] = weight < 0 ? ["−", "against"] : ["+", "for"];
  return (
    <div className="weight">
      <span>{label}</span>
      <span className="axis">
        <span className="zero" style={{ left: share(-least) }} />
        <span
          className={`bar ${quiet ? "quiet" : lean}`}
          style={{ left: share(Math.min(weight, 0) - least), width: share(Math.abs(weight)) }}
        />
      </span>
      <span className="muted">{Number(size) === 0 ? "0" : sign + size}</span>
    </div>
  );
}
