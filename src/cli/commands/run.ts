import { type Command, Option } from "commander";
import { OnefoldError } from "../../core/errors.js";
import type { RunFlags } from "../../tables/context.js";
import { type RunningFlags, withRunningFlags } from "../options.js";
import { printJson } from "../terminal.js";

interface Flags extends RunningFlags, RunFlags {
  readonly pipeline?: string;
  readonly date?: string;
  readonly from?: string;
  readonly to?: string;
}

async function runPipeline(file: string, flags: Flags): Promise<void> {
  const { pipeline: named, from, to, ...options } = flags;
  if ((from === undefined) !== (to === undefined))
    throw new OnefoldError("usage", "A backfill needs both --from and --to.");
  const { loadPipeline } = await import("../../app/load-pipeline.js");
  const { runAndReport, untilInterrupted } = await import("../run-and-report.js");
  const pipeline = await loadPipeline(named ?? file);
  if (from === undefined || to === undefined) {
    await runAndReport(pipeline, flags, options);
    return;
  }
  const { forEachDay } = await import("../../app/backfill.js");
  const runs = await untilInterrupted((signal) =>
    forEachDay(pipeline, { from, to }, (date) =>
      runAndReport(pipeline, { ...flags, json: false }, { ...options, date, signal }),
    ),
  );
  if (flags.json) printJson({ status: "succeeded", runs });
}

export function runCommand(program: Command): void {
  const command = program
    .command("run")
    .description("run a pipeline, for one business day or a range of them")
    .argument("[pipeline]", "the pipeline file", "onefold.yaml")
    .option("--pipeline <file>", "the same as the argument")
    .option("--date <YYYY-MM-DD>", "the business day (default: yesterday in the pipeline's time zone)")
    .addOption(new Option("--from <YYYY-MM-DD>", "backfill: the first day to run").conflicts("date"))
    .addOption(new Option("--to <YYYY-MM-DD>", "backfill: the last day to run").conflicts("date"))
    .option("--allow-shrink", "accept a source that is empty, or has under half the rows it had")
    .option("--allow-dropped", "accept that a source has lost a column which reaches an output")
    .option("--full-refresh", "read incremental sources from the start, and rebuild every table");
  withRunningFlags(command).action(runPipeline);
}
