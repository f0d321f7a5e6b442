import { createReadStream } from "node:fs";
import { join } from "node:path";
import { pipeline as pipe } from "node:stream/promises";
import { escapeTemplate } from "../core/pipeline/interpolate.js";
import type { OutputSpec, Pipeline } from "../core/pipeline/schema.js";
import type { Summary } from "../core/summary.js";
import { makeScratch, removeScratch } from "../store/leftovers.js";
import { nameOptions } from "./file-options.js";
import type { OneStepFlags } from "./one-step-options.js";
import { runAndReport } from "./run-and-report.js";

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
    await runAndReport(flags.output ? writing(flags.output) : pipeline, flags).catch(nameOptions);
    return;
  }

  const folder = makeScratch();
  const file = join(folder, "rows.csv");
  const asStdout = (summary: Summary): Summary => ({
    ...summary,
    outputs: summary.outputs.map((output) => (output.to === file ? { ...output, to: "stdout" } : output)),
  });
  try {
    await runAndReport(writing(file), flags, {}, asStdout).catch(nameOptions);
    await pipe(createReadStream(file), process.stdout, { end: false }).catch((error: NodeJS.ErrnoException) => {
      if (error.code !== "EPIPE") throw error;
    });
  } finally {
    removeScratch(folder);
  }
}
