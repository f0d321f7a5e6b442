import { type Command, Option } from "commander";
import { JOIN_KINDS, KEY_RULES } from "../../core/join-names.js";
import type { JoinSpec } from "../../core/pipeline/step-schema.js";
import { type OneStepFlags, withOneStepFlags } from "../one-step-options.js";
import { collect, commaList } from "../options.js";

interface Flags extends OneStepFlags, Pick<JoinSpec, "how" | "normalize" | "duplicates" | "take"> {
  readonly key: string[];
}

const STEP = "joined";

function keyPair(text: string): [left: string, right: string] {
  const [left, ...right] = text.split("=");
  return [left, right.join("=") || left];
}

export function joinCommand(program: Command): void {
  const command = program
    .command("join")
    .description("join two files on a key")
    .argument("<left>", "the file whose rows are kept, in order")
    .argument("<right>", "the file to take columns from")
    .requiredOption("--key <column[=right_column]>", "the key; repeat for a key of several columns", collect)
    .addOption(new Option("--how <kind>", "the kind of join (default: left)").choices(JOIN_KINDS))
    .addOption(new Option("--normalize <rule>", "how to reconcile the keys' spellings").choices(KEY_RULES))
    .addOption(
      new Option("--duplicates <keep>", "what to do when a right key repeats").choices(["first", "last", "all"]),
    )
    .option("--take <columns>", "the right columns to add, separated by commas (default: all)", commaList);
  withOneStepFlags(command).action(async (leftFile: string, rightFile: string, flags: Flags) => {
    const { fileSources } = await import("../file-sources.js");
    const { runOneStep } = await import("../one-step.js");
    const sources = await fileSources([leftFile, rightFile], [STEP], flags);
    const [left, right] = Object.keys(sources);
    const { how, normalize, duplicates, take } = flags;
    const join = { left, right, key: Object.fromEntries(flags.key.map(keyPair)), how, normalize, duplicates, take };
    await runOneStep({ name: "join", country: flags.country, sources, steps: { [STEP]: { join } } }, STEP, flags);
  });
}
