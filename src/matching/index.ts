export { reviewReasons } from "./cluster/guards.js";
export { describeModel } from "./describe.js";
export { assessPairs, explainPair } from "./explain.js";
export { type Lookup, openLookup } from "./lookup.js";
export { type Matches, match } from "./match.js";
export type { Model } from "./model/model.js";
export { BINS as HISTOGRAM_BINS } from "./model/score-pairs.js";
export { trainingLots } from "./model/training-pairs.js";
export {
  type BlockingKeys,
  blockingKeys,
  clusterPairs,
  matchPairs,
  retrainModel,
  scorePairs,
  trainModel,
} from "./phases.js";
export { batchOf, usedColumns } from "./records/batch.js";
export { columnGroups } from "./records/layout.js";
export { type Resolution, type RunOptions, resolve } from "./resolve.js";
export type { Workers } from "./task.js";
export { clustersByThreshold } from "./thresholds.js";
export * from "./types.js";
