import type { Command } from "commander";
import { plural } from "../../core/words.js";
import { printJson, tell } from "../terminal.js";

interface Flags {
  readonly pipeline?: string;
  readonly date?: string;
  readonly json?: boolean;
}

export function checkCommand(program: Command): void {
  program
    .command("check")
    .description("validate a pipeline, reach each source and check its columns, writing nothing")
    .argument("[pipeline]", "the pipeline file", "onefold.yaml")
    .option("--pipeline <file>", "the same as the argument")
    .option("--date <YYYY-MM-DD>", "the business day (default: yesterday in the pipeline's time zone)")
    .option("--json", "print the summary as JSON on stdout, on failure too")
    .action(async (file: string, flags: Flags) => {
      const { loadPipeline } = await import("../../app/load-pipeline.js");
      const { check } = await import("../../app/run.js");
      const { warningLines } = await import("../summary-text.js");
      const pipeline = await loadPipeline(flags.pipeline ?? file);
      const summary = await check(pipeline, { date: flags.date });
      const parts = [
        plural(Object.keys(pipeline.sources).length, "source"),
        plural(Object.keys(pipeline.steps ?? {}).length, "step"),
        plural(pipeline.outputs?.length ?? 0, "output"),
      ];
      tell([...warningLines(summary), `${summary.pipeline} is ready to run: ${parts.join(", ")}.`].join("\n"));
      if (flags.json) printJson(summary);
    });
}
