import type { Command } from "commander";
import { answer, type ProjectFlags, withStepFlags } from "../with-project.js";

interface Flags extends ProjectFlags {
  readonly truth: string;
  readonly encoding?: string;
}

export function evaluateCommand(program: Command): void {
  const command = program
    .command("evaluate")
    .description("measure the last run's precision, recall and F1 against your labels")
    .requiredOption("--truth <file>", "the columns record and entity; or left, right and decision")
    .option("--encoding <name>", "the file's encoding, such as windows-1252 (default: UTF-8)");
  withStepFlags(command).action(async (flags: Flags) => {
    const { evaluationLines } = await import("../project-text/evaluation.js");
    const { truth, step, encoding } = flags;
    await answer(flags, (project) => project.evaluate(truth, { step, encoding }), evaluationLines);
  });
}
