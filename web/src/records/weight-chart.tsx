import { barX, type PlotOptions, ruleX, text } from "@observablehq/plot";
import { type ReactNode, useCallback } from "react";
import { Chart } from "../ui/chart.js";
import { formatWeight } from "../ui/format.js";

export interface Weight {
  readonly label: string;
  readonly weight: number;
  /** A weight that comes from no field is drawn in grey. */
  readonly background?: boolean;
}

interface Props {
  readonly weights: readonly Weight[];
  /** The least and the greatest weight on the scale, for charts that share one. */
  readonly range?: readonly [number, number];
  readonly digits?: number;
}

const ROW_HEIGHT = 24;
const FIGURE_WIDTH = 44;
const FONT_SIZE = 12;

function colourOf({ weight, background }: Weight): string {
  if (background) return "var(--mark-quiet)";
  return weight < 0 ? "var(--mark-against)" : "var(--mark-for)";
}

/** A bar for each weight: to the right for a match, and to the left against. */
export function WeightChart({ weights, range, digits }: Props): ReactNode {
  const draw = useCallback(
    (width: number): PlotOptions => {
      const labelWidth = Math.min(220, width * 0.52);
      const row = { y: (_: Weight, position: number): number => position, fontSize: FONT_SIZE };
      return {
        height: weights.length * ROW_HEIGHT,
        margin: 0,
        marginLeft: labelWidth,
        marginRight: FIGURE_WIDTH,
        x: { axis: null, domain: range },
        y: { axis: null, type: "band", padding: 0.4, paddingOuter: 0.2, round: false },
        color: { type: "identity" },
        marks: [
          text(weights, {
            ...row,
            text: "label",
            title: "label",
            frameAnchor: "left",
            dx: -labelWidth,
            lineWidth: labelWidth / FONT_SIZE - 1,
            textOverflow: "ellipsis",
            fill: "var(--text)",
          }),
          barX(weights, { y: row.y, x1: 0, x2: "weight", fill: colourOf, r: 2 }),
          ruleX([0], { stroke: "var(--line-strong)" }),
          text(weights, {
            ...row,
            text: ({ weight }: Weight) => (weight === 0 ? "0" : formatWeight(weight, digits)),
            frameAnchor: "right",
            dx: FIGURE_WIDTH,
            fontVariant: "tabular-nums",
          }),
        ],
      };
    },
    [weights, range, digits],
  );
  const spoken = weights.map(({ label, weight }) => `${label}: ${formatWeight(weight, digits)}`);
  return <Chart label={spoken.join("; ")} draw={draw} />;
}
