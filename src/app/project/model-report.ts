import { describeModel } from "../../matching/index.js";
import { sizesWhere, summariesOf } from "./golden-values.js";
import type { ResolvedRun } from "./resolved-run.js";
import type { ModelReport } from "./results.js";

const LARGEST_ENTITIES = 20;

export async function modelReport(run: ResolvedRun): Promise<ModelReport> {
  const { comparedPairs, histogram, placeholders, thresholds } = run.resolution;
  const largest = await summariesOf(run, await sizesWhere(run, "matched_by <> ''", LARGEST_ENTITIES));
  const about = { step: run.step, run: run.run, ...thresholds };
  return { ...about, ...describeModel(run.model), comparedPairs, histogram, placeholders, largest };
}
