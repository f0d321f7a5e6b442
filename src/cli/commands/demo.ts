import type { Command } from "commander";
import { type RunningFlags, withRunningFlags } from "../options.js";
import { COMMAND, paint, printJson, tell } from "../terminal.js";

const NEXT_COMMANDS = [
  ["ui", "the dashboard: lineage, the review queue and golden records"],
  ["show customers", "the golden records"],
  ["show enriched.unmatched", "transactions without a seller, and the nearest id"],
  ["explain crm:1", "why this record is in its entity"],
];

export function demoCommand(program: Command): void {
  const command = program
    .command("demo")
    .description("write a sample project and run it")
    .argument("[folder]", "where to write it", "onefold-demo");
  withRunningFlags(command).action(async (folder: string, flags: RunningFlags) => {
    const { demo } = await import("../../app/demo/demo.js");
    const { runAndReport } = await import("../run-and-report.js");
    const summary = await demo(folder, (pipeline, options) => {
      if (!flags.quiet) tell(paint("bold", `\nRunning the pipeline ${pipeline.name}`));
      return runAndReport(pipeline, { ...flags, json: false }, options);
    });
    if (flags.json) printJson(summary);
    if (flags.quiet) return;
    const next = NEXT_COMMANDS.map(
      ([words, purpose]) => `  ${COMMAND} ${words.padEnd(24)} ${paint("dim", `# ${purpose}`)}`,
    );
    tell(
      [`\nThe project is in ${folder}, and its pipeline is onefold.yaml. From that folder, try:`, ...next].join("\n"),
    );
  });
}
