import { gridY, type PlotOptions, rectY, ruleX, ruleY } from "@observablehq/plot";
import type { ReactNode } from "react";
import type { ModelReport } from "../../../../src/app/project/results.js";
import { formatShare, plural } from "../../../../src/core/words.js";
import { Chart } from "../../ui/chart.js";
import { formatCompact } from "../../ui/format.js";

interface Bar {
  readonly from: number;
  readonly to: number;
  readonly count: number;
}

export function Histogram({ model: { histogram, reviewAt, mergeAt } }: { readonly model: ModelReport }): ReactNode {
  const bars = histogram.map((count, bin) => ({
    from: bin / histogram.length,
    to: (bin + 1) / histogram.length,
    count,
  }));
  const bands = [
    { from: 0, colour: "var(--mark-quiet)", words: `Kept apart, below ${formatShare(reviewAt)}` },
    { from: reviewAt, colour: "var(--mark-doubt)", words: `Reviewed, from ${formatShare(reviewAt)}` },
    { from: mergeAt, colour: "var(--mark-for)", words: `Merged, from ${formatShare(mergeAt)}` },
  ];
  const bandOf = ({ from, to }: Bar): (typeof bands)[number] =>
    bands.findLast((band) => band.from <= (from + to) / 2) ?? bands[0];
  const powers = Math.max(1, Math.ceil(Math.log10(Math.max(...histogram, 1))));
  const ticks = [0, ...Array.from({ length: powers }, (_, power) => 10 ** (power + 1))];
  const draw = (width: number): PlotOptions => ({
    height: 230,
    marginLeft: 38,
    marginTop: 10,
    marginRight: 16,
    marginBottom: 24,
    x: {
      domain: [0, 1],
      tickFormat: formatShare,
      ticks: width < 500 ? 5 : 10,
      tickSize: 0,
      tickPadding: 8,
      label: null,
    },
    y: { type: "symlog", domain: [0, 10 ** powers], ticks, tickFormat: formatCompact, tickSize: 0, label: null },
    color: { type: "identity" },
    marks: [
      gridY(ticks, { stroke: "var(--line)", strokeOpacity: 1 }),
      rectY(bars, {
        x1: "from",
        x2: "to",
        y1: 0,
        y2: "count",
        insetLeft: 0.5,
        insetRight: 0.5,
        fill: (bar: Bar) => bandOf(bar).colour,
        title: ({ from, to, count }: Bar) => `${formatShare(from)} to ${formatShare(to)}: ${plural(count, "pair")}`,
      }),
      ruleY([0], { stroke: "var(--line-strong)" }),
      ruleX(bands.slice(1), { x: "from", stroke: "colour", strokeWidth: 1.5, strokeDasharray: "4 3" }),
    ],
  });
  const spoken = bands.map((band) => {
    const pairs = bars.reduce((sum, bar) => sum + (bandOf(bar) === band ? bar.count : 0), 0);
    return `${band.words}: about ${plural(pairs, "pair")}`;
  });
  return (
    <div className="stack tight padded">
      <Chart label={spoken.join(". ")} draw={draw} />
      <ul className="legend muted small">
        {bands.map(({ colour, words }) => (
          <li key={words}>
            <span style={{ background: colour }} /> {words}
          </li>
        ))}
      </ul>
    </div>
  );
}
