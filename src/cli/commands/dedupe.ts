import type { Command } from "commander";
import { type MatchingFlags, withMatchingFlags } from "../field-option.js";
import { withOneStepFlags } from "../one-step-options.js";
import { collect } from "../options.js";

interface Flags extends MatchingFlags {
  readonly key?: string[];
  readonly distinct?: string[];
  readonly members?: string;
  readonly review?: string;
}

const STEP = "entities";

export function dedupeCommand(program: Command): void {
  const command = program
    .command("dedupe")
    .description("find the records of each entity across files, and write one golden record for each")
    .argument("<files...>", "the files to read; earlier ones win ties")
    .option(
      "--key <[file=]column>",
      "the column that identifies a row in its file; repeat for a key of several",
      collect,
    )
    .option("--distinct <source>", "a file, or its stem, that has no duplicates of its own; repeats", collect)
    .option("--members <file>", "also write each record's entity")
    .option("--review <file>", "also write the doubtful pairs");
  withOneStepFlags(withMatchingFlags(command)).action(async (files: string[], flags: Flags) => {
    const { fileSources, isNameOf, valuesFor } = await import("../file-sources.js");
    const { fileOutput, runOneStep } = await import("../one-step.js");
    const sources = await fileSources(files, [STEP], flags);
    const from = Object.keys(sources);
    for (const [at, file] of files.entries()) {
      const key = valuesFor(file, files, flags.key);
      if (key.length > 0) sources[from[at]].key = key;
    }
    const distinct = flags.distinct?.map((given) => from[files.findIndex((file) => isNameOf(file, given))] ?? given);
    const steps = { [STEP]: { resolve: { from, fields: flags.field, distinct } } };
    const outputs = (["members", "review"] as const).flatMap((part) =>
      flags[part] ? [fileOutput(`${STEP}.${part}`, flags[part])] : [],
    );
    await runOneStep({ name: "dedupe", country: flags.country, sources, steps, outputs }, STEP, flags);
  });
}
