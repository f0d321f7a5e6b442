import type { Command } from "commander";
import { type FileFlags, withFileFlags } from "./file-options.js";
import { type RunningFlags, withRunningFlags } from "./options.js";

/** The options of `join`, `dedupe` and `match`. */
export interface OneStepFlags extends RunningFlags, FileFlags {
  readonly country?: string;
  readonly output?: string;
}

export function withOneStepFlags(command: Command): Command {
  command
    .option("--country <code>", "the country of national phone numbers, such as GB")
    .option("-o, --output <file>", "where to write, in the format of its extension (default: CSV on stdout)");
  return withRunningFlags(withFileFlags(command));
}
