import { barY, type PlotOptions, ruleY } from "@observablehq/plot";
import type { ReactNode } from "react";
import type { Summary } from "../../../../src/core/summary.js";
import { Card } from "../../ui/card.js";
import { Chart } from "../../ui/chart.js";
import { formatMoment } from "../../ui/format.js";
import { type Measure, measuresOf, shown } from "./measures.js";

/** Room is left for this many bars, so that a few are not drawn huge. */
const FEWEST_SLOTS = 14;

interface Props {
  /** Newest first. */
  readonly runs: readonly Summary[];
  readonly selected?: number;
}

function Trend({ measure, runs, selected }: Props & { readonly measure: Measure }): ReactNode {
  const values = runs.map(measure.of).filter((value) => value !== undefined);
  const [least, most] = [Math.min(...values), Math.max(...values)];
  const [low, high] = [least, most].map(measure.format);
  const range = low === high ? `steady at ${high}` : `${low} to ${high}`;
  function colourOf({ run, status }: Summary): string {
    if (status !== "succeeded") return "var(--mark-against)";
    return run === selected ? "var(--mark)" : "var(--mark-quiet)";
  }
  const slots = Math.max(FEWEST_SLOTS, runs.length);
  const draw = (): PlotOptions => ({
    height: 52,
    margin: 1,
    x: {
      type: "band",
      axis: null,
      domain: Array.from({ length: slots }, (_, slot) => slot),
      padding: 0.2,
      round: false,
    },
    y: { axis: null, domain: [0, most || 1] },
    color: { type: "identity" },
    marks: [
      barY(runs.toReversed(), {
        x: (_, position) => position,
        y1: 0,
        // A zero keeps a sliver, to show that the run took place.
        y2: (run: Summary) => Math.max(measure.of(run) ?? 0, (most || 1) / 30),
        fill: colourOf,
        title: (run: Summary) => `Run ${run.run}, ${formatMoment(run.startedAt)}: ${shown(measure, run) ?? run.status}`,
        ry2: 1.5,
      }),
      ruleY([0], { stroke: "var(--line)" }),
    ],
  });
  return (
    <figure>
      <figcaption className="small">
        <strong>{measure.title}</strong> <span className="muted">{range}</span>
      </figcaption>
      <Chart label={`${measure.title} by run: ${range}`} draw={draw} />
    </figure>
  );
}

export function Trends({ runs, selected }: Props): ReactNode {
  const ended = runs.filter(({ status }) => status !== "running");
  if (ended.length < 2) return null;
  const failures = ended.some(({ status }) => status !== "succeeded");
  return (
    <Card
      title="Trends"
      hint={`Runs ${ended.at(-1)?.run} to ${ended[0].run}.${failures ? " Orange ones did not succeed." : ""}`}
    >
      <div className="trends padded">
        {measuresOf(ended).map((measure) => (
          <Trend key={measure.title} measure={measure} runs={ended} selected={selected} />
        ))}
      </div>
    </Card>
  );
}
