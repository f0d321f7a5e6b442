import { createReadStream } from "node:fs";
import { basename, join } from "node:path";
import { pipeline as pipe } from "node:stream/promises";
import { escapeTemplate } from "../core/pipeline/interpolate.js";
import type { OutputSpec, Pipeline } from "../core/pipeline/schema.js";
import type { Summary } from "../core/summary.js";
import { makeScratch, removeScratch } from "../store/leftovers.js";
import type { OneStepFlags } from "./options.js";
import { runAndReport } from "./run-and-report.js";

/** A valid and unique table name for each file, from its stem, avoiding the names in `taken`. */
export function sourceNames(files: readonly string[], taken: readonly string[]): string[] {
  const used = new Set(taken.map((name) => name.toLowerCase()));
  return files.map((file) => {
    const stem = basename(file).replace(/\.[^.]+?(\.gz)?$/i, "");
    const base = stem
      .normalize("NFKD")
      .replace(/\p{M}/gu, "")
      .replace(/\W+/g, "_")
      .replace(/^(?=\d|$)/, "_");
    let name = base;
    for (let copy = 2; used.has(name.toLowerCase()); copy++) name = `${base}_${copy}`;
    used.add(name.toLowerCase());
    return name;
  });
}

/** A source for a file named on the command line. */
export function fileSource(file: string, { encoding, sheet, records }: OneStepFlags): Pipeline["sources"][string] {
  return { file: escapeTemplate(file), encoding, sheet, records };
}

export function fileOutput(from: string, file: string): OutputSpec {
  return { from, file: escapeTemplate(file) };
}

/** Runs the pipeline of `join`, `dedupe` or `match`, and writes the table `from` to `-o`, or as CSV to stdout. */
export async function runOneStep(pipeline: Pipeline, from: string, flags: OneStepFlags): Promise<void> {
  const writing = (file: string): Pipeline => ({
    ...pipeline,
    outputs: [fileOutput(from, file), ...(pipeline.outputs ?? [])],
  });
  // With --json, stdout is the summary's.
  if (flags.output || flags.json) {
    await runAndReport(flags.output ? writing(flags.output) : pipeline, flags);
    return;
  }

  const folder = makeScratch();
  const file = join(folder, "rows.csv");
  const asStdout = (summary: Summary): Summary => ({
    ...summary,
    outputs: summary.outputs.map((output) => (output.to === file ? { ...output, to: "stdout" } : output)),
  });
  try {
    await runAndReport(writing(file), flags, {}, asStdout);
    await pipe(createReadStream(file), process.stdout, { end: false }).catch((error: NodeJS.ErrnoException) => {
      if (error.code !== "EPIPE") throw error;
    });
  } finally {
    removeScratch(folder);
  }
}
