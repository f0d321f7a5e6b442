import type { Command } from "commander";
import { wallTime } from "../../core/business-day.js";
import { tellError } from "../failure.js";
import { logLine } from "../json-log.js";
import { type RunningFlags, withRunningFlags } from "../options.js";
import { printJson, tell } from "../terminal.js";

interface Flags extends RunningFlags {
  readonly pipeline?: string;
}

async function schedule(file: string, flags: Flags): Promise<void> {
  const { loadPipeline } = await import("../../app/load-pipeline.js");
  const { keepSchedule } = await import("../../app/schedule/schedule.js");
  const { runAndReport, untilInterrupted } = await import("../run-and-report.js");
  const announce = (event: string, text: string, fields: object = {}): void => {
    if (flags.quiet) return;
    if (flags.logFormat === "json") logLine("info", event, fields);
    else tell(text);
  };
  await untilInterrupted((signal) =>
    keepSchedule({
      signal,
      load: () => loadPipeline(flags.pipeline ?? file),
      run: (pipeline, date) => runAndReport(pipeline, flags, { date, signal, scheduled: true }),
      onWait: (next, timezone) =>
        announce("schedule.wait", `next run at ${wallTime(timezone, next)} ${timezone}`, { next }),
      onFailure: (error) => {
        if (flags.json && error.summary) printJson(error.summary);
        tellError(error);
      },
    }),
  );
  announce("schedule.stop", "stopped");
}

export function scheduleCommand(program: Command): void {
  const command = program
    .command("schedule")
    .description("stay up and run a pipeline on its cron expression, catching up on missed days")
    .argument("[pipeline]", "the pipeline file", "onefold.yaml")
    .option("--pipeline <file>", "the same as the argument");
  withRunningFlags(command).action(schedule);
}
