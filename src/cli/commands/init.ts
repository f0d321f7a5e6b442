import type { Command } from "commander";
import { type RunningFlags, withResourceFlags } from "../options.js";
import { printJson, tell } from "../terminal.js";

interface Flags extends RunningFlags {
  readonly output: string;
  readonly encoding?: string;
}

export function initCommand(program: Command): void {
  const command = program
    .command("init")
    .description("profile files, and write a commented pipeline that runs as it stands")
    .argument("<files...>", "the files to profile; a quoted glob is one source")
    .option("-o, --output <file>", "the pipeline file to write", "onefold.yaml")
    .option("--encoding <name>", "the files' encoding, such as windows-1252 (default: UTF-8, or a guess to check)")
    .option("--json", "print the profile as JSON on stdout");
  withResourceFlags(command).action(async (files: string[], { output, encoding, json, threads, memory }: Flags) => {
    const { init } = await import("../../app/init/init.js");
    const { sourceNames } = await import("../one-step.js");
    const named = Object.fromEntries(sourceNames(files, []).map((name, at) => [name, files[at]]));
    const profile = await init(named, { output, encoding, threads, memoryBytes: memory });
    if (json) printJson(profile);
    else process.stdout.write((await import("../profile-text.js")).profileText(profile));
    tell(`Wrote ${output}. Read it over, then run: onefold run${output === "onefold.yaml" ? "" : ` ${output}`}`);
  });
}
