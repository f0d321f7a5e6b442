import type { ReactNode } from "react";
import type { Summary, Task } from "../../../../src/core/summary.js";
import { formatDuration, plural } from "../../../../src/core/words.js";

function outcomeOf(task: Task, run: Summary): string {
  if (task.status === "running") return run.status === "running" ? "running" : "cut off";
  return task.status === "failed" ? "failed" : plural(task.rows ?? 0, "row");
}

/** When each task ran, as a share of the whole run. */
export function Timeline({ run }: { readonly run: Summary }): ReactNode {
  const spans = run.tasks.map((task) => {
    const start = Date.parse(task.startedAt) - Date.parse(run.startedAt);
    return { task, start, length: task.durationMs ?? Math.max(0, run.durationMs - start) };
  });
  const whole = Math.max(1, run.durationMs, ...spans.map(({ start, length }) => start + length));
  const share = (milliseconds: number): string => `${(100 * milliseconds) / whole}%`;
  return (
    <ol className="timeline" aria-label="Timeline of tasks">
      {spans.map(({ task, start, length }) => (
        <li key={`${task.kind} ${task.name}`} data-kind={task.kind} data-status={task.status}>
          <span className="clip">{task.kind === "outputs" ? "Saving results" : task.name}</span>
          <span className="track">
            <span style={{ left: share(start), width: share(length) }} />
          </span>
          <span className="muted">{outcomeOf(task, run)}</span>
          <span>{formatDuration(length)}</span>
        </li>
      ))}
    </ol>
  );
}
