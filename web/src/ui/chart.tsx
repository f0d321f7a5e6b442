import { type PlotOptions, plot } from "@observablehq/plot";
import { type ReactNode, useLayoutEffect, useRef, useState } from "react";

interface Props {
  /** What the chart shows, for those who cannot see it. */
  readonly label: string;
  /** The chart at a width in pixels. It is drawn again whenever this is another function. */
  readonly draw: (width: number) => PlotOptions;
}

export function Chart({ label, draw }: Props): ReactNode {
  const holder = useRef<HTMLDivElement>(null);
  const [width, setWidth] = useState(0);

  useLayoutEffect(() => {
    const element = holder.current as HTMLElement;
    const observer = new ResizeObserver(() => setWidth(element.clientWidth));
    setWidth(element.clientWidth);
    observer.observe(element);
    return () => observer.disconnect();
  }, []);

  useLayoutEffect(() => {
    if (width === 0) return;
    const chart = plot({ width, ...draw(width) });
    // The content security policy allows no inline style sheet; `.chart` has the rules that matter.
    chart.querySelector("style")?.remove();
    chart.setAttribute("aria-hidden", "true");
    holder.current?.replaceChildren(chart);
  }, [width, draw]);

  return <div ref={holder} className="chart" role="img" aria-label={label} />;
}
