import type { Command } from "commander";
import { type MatchingFlags, withMatchingFlags } from "../field-option.js";
import { withOneStepFlags } from "../one-step-options.js";
import { collect, commaList } from "../options.js";

interface Flags extends MatchingFlags {
  readonly key?: string[];
  readonly take?: string[];
}

const STEP = "matched";

export function matchCommand(program: Command): void {
  const command = program
    .command("match")
    .description("give each row of a file its best match in a reference file")
    .argument("<left>", "the file whose rows are kept, in order")
    .argument("<right>", "the reference file")
    .option("--key <column>", "the reference's column to give as match_key (default: the row's number)", collect)
    .option("--take <columns>", "the reference's columns to add, separated by commas (default: all)", commaList);
  withOneStepFlags(withMatchingFlags(command)).action(async (leftFile: string, rightFile: string, flags: Flags) => {
    const { fileSources } = await import("../file-sources.js");
    const { runOneStep } = await import("../one-step.js");
    const sources = await fileSources([leftFile, rightFile], [STEP], flags);
    const [left, right] = Object.keys(sources);
    // As for a join, a key may be given as LEFT=RIGHT. Only the reference needs one.
    sources[right].key = flags.key?.map((text) => text.slice(text.indexOf("=") + 1));
    const steps = { [STEP]: { match: { left, right, fields: flags.field, take: flags.take } } };
    await runOneStep({ name: "match", country: flags.country, sources, steps }, STEP, flags);
  });
}
