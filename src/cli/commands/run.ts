import type { Command } from "commander";
import { type RunningFlags, withRunningFlags } from "../options.js";

interface Flags extends RunningFlags {
  readonly date?: string;
}

export function runCommand(program: Command): void {
  const command = program
    .command("run")
    .description("run a pipeline")
    .argument("[pipeline]", "the pipeline file", "onefold.yaml")
    .option("--date <YYYY-MM-DD>", "the business day (default: yesterday in the pipeline's time zone)");
  withRunningFlags(command).action(async (file: string, flags: Flags) => {
    const { loadPipeline } = await import("../../app/load-pipeline.js");
    const { runAndReport } = await import("../run-and-report.js");
    await runAndReport(await loadPipeline(file), flags, { date: flags.date });
  });
}
