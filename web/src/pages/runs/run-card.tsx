import { Network } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { Link } from "wouter";
import type { Summary } from "../../../../src/core/summary.js";
import { Card, Figures } from "../../ui/card.js";
import { formatMoment } from "../../ui/format.js";
import { Notice } from "../../ui/notice.js";
import { Findings } from "../lineage/findings.js";
import { MEASURES, shown } from "./measures.js";
import { RunStatus } from "./run-status.js";
import { Timeline } from "./timeline.js";

const TICK_MS = 200;

/** The store hears from a run only when a task starts or ends, so its clock is kept going here. */
function useTicking(run: Summary): Summary {
  const [now, setNow] = useState(Date.now);
  const running = run.status === "running";
  useEffect(() => {
    if (!running) return;
    const timer = setInterval(() => setNow(Date.now()), TICK_MS);
    return () => clearInterval(timer);
  }, [running]);
  return running ? { ...run, durationMs: Math.max(run.durationMs, now - Date.parse(run.startedAt)) } : run;
}

function Cause({ run }: { readonly run: Summary }): ReactNode {
  if (run.status === "running" || run.status === "succeeded") return null;
  const title = run.committed
    ? "This run stopped while saving its results. The next run finishes saving them."
    : "This run stopped, and earlier results were left as they were.";
  return (
    <div className="padded">
      <Notice tone="bad" title={title}>
        <p>{run.error?.message ?? "It was cut off before it could say why, as when a machine shuts down."}</p>
      </Notice>
    </div>
  );
}

export function RunCard({ run: recorded }: { readonly run: Summary }): ReactNode {
  const run = useTicking(recorded);
  const title = (
    <span className="row" aria-live="polite">
      Run {run.run} <RunStatus status={run.status} />
    </span>
  );
  const facts = [
    `Started ${formatMoment(run.startedAt)}`,
    run.date && `business day ${run.date}`,
    run.reused && `nothing had changed since run ${run.reused}`,
  ];
  const lineage = run.status !== "running" && (
    <Link className="button" href={`/lineage?run=${run.run}`}>
      <Network /> See its tables
    </Link>
  );
  return (
    <Card title={title} hint={facts.filter(Boolean).join(" · ")} actions={lineage}>
      <Cause run={run} />
      <Figures figures={MEASURES.map((measure) => [measure.title, shown(measure, run)])} />
      {run.tasks.length > 0 && <Timeline run={run} />}
      <Findings findings={run.warnings} tone="warn" run={run.run} />
    </Card>
  );
}
