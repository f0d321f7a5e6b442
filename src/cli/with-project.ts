import type { Command } from "commander";
import type { Project } from "../app/project/project.js";
import { printJson } from "./terminal.js";

/** The options of every command that reads a pipeline's state. */
export interface ProjectFlags {
  readonly pipeline?: string;
  readonly step?: string;
  readonly json?: boolean;
}

export function withProjectFlags(command: Command): Command {
  return command
    .option("--pipeline <file>", "the pipeline file (default: onefold.yaml)")
    .option("--json", "print the result as JSON on stdout, on failure too");
}

export function withStepFlags(command: Command): Command {
  return withProjectFlags(command.option("--step <name>", "the resolve step, where the pipeline has several"));
}

/** Asks the project one thing, and prints the answer as JSON or as the lines that `describe` makes of it. */
export async function answer<Result>(
  flags: ProjectFlags,
  ask: (project: Project) => Promise<Result>,
  describe: (result: Result) => readonly string[],
): Promise<void> {
  const { openProject } = await import("../app/project/open-project.js");
  const project = await openProject(flags.pipeline);
  try {
    const result = await ask(project);
    if (flags.json) printJson(result);
    else process.stdout.write(`${describe(result).join("\n")}\n`);
  } finally {
    await project.close();
  }
}
