import type { OutputFigures } from "../../core/summary.js";
import type { RunContext } from "../../tables/context.js";
import type { OutputJob } from "../destination.js";

/** Writes the job's rows, in order, to `path`, which is a temporary name for `job.spec.file`. */
export type FileWriter = (
  job: OutputJob,
  path: string,
  context: RunContext,
) => Promise<Pick<OutputFigures, "rows" | "escapedFormulas">>;
