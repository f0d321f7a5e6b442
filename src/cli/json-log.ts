import type { Summary, Task } from "../core/summary.js";
import { tell } from "./terminal.js";

type Level = "info" | "warn" | "error";

/** Read from the arguments themselves, so that a mistake in them is logged as JSON too. */
export function logsJson(): boolean {
  return process.argv.some(
    (word, at) => word === "--log-format=json" || (word === "--log-format" && process.argv[at + 1] === "json"),
  );
}

export function logLine(level: Level, event: string, fields: object): void {
  tell(JSON.stringify({ time: new Date().toISOString(), level, event, ...fields }));
}

export function logTask({ name, kind, status, rows, durationMs, error }: Task, { pipeline, run, date }: Summary): void {
  const fields = { pipeline, run, date, task: name, kind };
  if (status === "running") logLine("info", "task.start", fields);
  else logLine(error ? "error" : "info", "task.end", { ...fields, status, rows, durationMs, error });
}

export function logSummary(summary: Summary, quiet?: boolean): void {
  const { pipeline, run, date, status, durationMs, reused, tables, outputs } = summary;
  const findings = [
    ["warn", "warning", summary.warnings],
    ["error", "violation", summary.violations],
  ] as const;
  for (const [level, event, list] of findings) {
    for (const { code, table, count, message } of list)
      logLine(level, event, { pipeline, run, date, code, table, count, message });
  }
  const failed = status !== "succeeded";
  if (quiet && !failed) return;
  logLine(failed ? "error" : "info", "run.end", {
    pipeline,
    run,
    date,
    status,
    durationMs,
    reused,
    tables,
    outputs: failed ? [] : outputs,
  });
}
