import type { RunOptions } from "../app/run.js";
import { OnefoldError } from "../core/errors.js";
import type { Pipeline } from "../core/pipeline/schema.js";
import type { Summary } from "../core/summary.js";
import { formatDuration } from "../core/words.js";
import { logSummary, logTask } from "./json-log.js";
import type { RunningFlags } from "./options.js";
import { showProgress } from "./progress.js";
import { ledgerLines, warningLines } from "./summary-text.js";
import { printJson, tell } from "./terminal.js";

const STOP_SIGNALS = ["SIGINT", "SIGTERM"] as const;

/** Runs `work` with a signal that Ctrl-C aborts. A second Ctrl-C ends the process at once. */
export async function untilInterrupted<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const controller = new AbortController();
  const abort = (): void => controller.abort();
  for (const name of STOP_SIGNALS) process.once(name, abort);
  try {
    return await work(controller.signal);
  } finally {
    for (const name of STOP_SIGNALS) process.off(name, abort);
  }
}

function closingLine({ date, reused, durationMs }: Summary): string {
  const unchanged = reused ? `: no source or setting has changed since run ${reused}` : "";
  return `finished ${date ? `${date} ` : ""}in ${formatDuration(durationMs)}${unchanged}`;
}

function tellSummary(summary: Summary, pipeline: Pipeline, { quiet, logFormat }: RunningFlags): void {
  if (logFormat === "json") {
    logSummary(summary, quiet);
    return;
  }
  const lines = [...(quiet ? [] : ["", ...ledgerLines(summary, pipeline)]), ...warningLines(summary)];
  if (summary.status === "succeeded" && !quiet) lines.push(closingLine(summary));
  if (lines.length > 0) tell(lines.join("\n"));
}

/** Runs a pipeline with progress and a closing summary. `present` can reword the summary before it is shown. */
export async function runAndReport(
  pipeline: Pipeline,
  flags: RunningFlags,
  options: RunOptions = {},
  present: (summary: Summary) => Summary = (summary) => summary,
): Promise<Summary> {
  const { run } = await import("../app/run.js");
  const progress = flags.quiet || flags.logFormat === "json" ? undefined : showProgress();
  const onTask = flags.quiet ? undefined : (progress?.onTask ?? logTask);
  const settings = { threads: flags.threads, memoryBytes: flags.memory, onTask, ...options };
  try {
    const result = await untilInterrupted((signal) => run(pipeline, { signal, ...settings })).finally(progress?.stop);
    const summary = present(result.summary);
    tellSummary(summary, pipeline, flags);
    if (flags.json) printJson(summary);
    return summary;
  } catch (error) {
    if (error instanceof OnefoldError && error.summary) tellSummary(error.summary, pipeline, flags);
    throw error;
  }
}
