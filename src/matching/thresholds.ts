import { clusterRecords } from "./cluster/cluster-records.js";
import type { Model } from "./model/model.js";
import { learn, type RunOptions, runner, scoreCandidates } from "./resolve.js";
import type { MatchSettings, RecordBatch } from "./types.js";

/** Each record's cluster, as `resolve` would give it with each of these for `mergeAt`. Pairs are scored only once. */
export async function* clustersByThreshold(
  batch: RecordBatch,
  settings: MatchSettings,
  thresholds: readonly number[],
  options: RunOptions = {},
): AsyncGenerator<{ threshold: number; cluster: Uint32Array }> {
  const run = runner(options);
  const learned = await learn(batch, settings, options, {});
  const modelAt = (mergeAt: number): Model => ({
    ...learned.model,
    settings: { ...settings, mergeAt, reviewAt: Math.min(mergeAt, settings.reviewAt) },
  });
  const scores = await scoreCandidates({ ...learned, model: modelAt(Math.min(...thresholds)) }, run);
  for (const threshold of thresholds) {
    const { cluster } = await clusterRecords(modelAt(threshold), learned.records, scores, options.decisions ?? [], run);
    yield { threshold, cluster };
  }
}
