import type { Command } from "commander";
import { positiveInteger } from "../options.js";
import { answer, type ProjectFlags, withProjectFlags } from "../with-project.js";

interface Flags extends ProjectFlags {
  readonly limit: number;
}

export function runsCommand(program: Command): void {
  const command = program
    .command("runs")
    .description("list past runs, failures included, or show one in full")
    .argument("[run]", "a run's number", positiveInteger)
    .option("-n, --limit <count>", "how many of the newest to list", positiveInteger, 20);
  withProjectFlags(command).action(async (run: number | undefined, flags: Flags) => {
    const { historyLines, runLines } = await import("../history-text.js");
    if (run === undefined) await answer(flags, (project) => project.runs({ limit: flags.limit }), historyLines);
    else await answer(flags, async (project) => (await project.runDetail(run)).summary, runLines);
  });
}
