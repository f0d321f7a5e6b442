import type { Command } from "commander";
import { FILE_SETTINGS, type FileFlags, nameOptions, withFileFlags } from "../file-options.js";
import { type RunningFlags, withResourceFlags } from "../options.js";
import { COMMAND, printJson, tell } from "../terminal.js";

interface Flags extends RunningFlags, FileFlags {
  readonly output: string;
}

export function initCommand(program: Command): void {
  const command = program
    .command("init")
    .description("profile files, and write a commented pipeline that runs as it stands")
    .argument("<files...>", "the files to profile; a quoted glob is one source")
    .option("-o, --output <file>", "the pipeline file to write", "onefold.yaml")
    .option("--json", "print the profile as JSON on stdout, on failure too");
  // It counts the rejects itself.
  const settings = FILE_SETTINGS.filter((setting) => setting !== "maxRejects");
  withResourceFlags(withFileFlags(command, settings)).action(async (files: string[], flags: Flags) => {
    const { init } = await import("../../app/init/init.js");
    const { fileSources } = await import("../file-sources.js");
    const { output, json, threads, memory } = flags;
    const sources = await fileSources(files, [], flags);
    const profile = await init(sources, { output, threads, memoryBytes: memory }).catch(nameOptions);
    if (json) printJson(profile);
    else process.stdout.write((await import("../profile-text.js")).profileText(profile));
    tell(`Wrote ${output}. Read it over, then run: ${COMMAND} run${output === "onefold.yaml" ? "" : ` ${output}`}`);
  });
}
