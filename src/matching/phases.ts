// The phases one by one, for an engine that moves the records itself. Each takes raw values and the model, no more.
import { PairList } from "./arrays.js";
import { blockOrder, KeyMaker } from "./blocking/key-maker.js";
import { clusterRecords } from "./cluster/cluster-records.js";
import type { Model } from "./model/model.js";
import { prepareRecords } from "./model/prepare.js";
import { type Scores, scoreList } from "./model/score-pairs.js";
import { Scorer } from "./model/scorer.js";
import { codeTask, learn, planCodes, type RunOptions, runner } from "./resolve.js";
import { runHere } from "./task.js";
import type { Clustering, MatchSettings, Pairs, Placeholder, RecordBatch, ScoredPairs } from "./types.js";

/** Trains on a uniform sample of `total` records. With every record, the model is the one that `resolve` learns. */
export async function trainModel(
  sample: RecordBatch,
  settings: MatchSettings,
  options: RunOptions & { readonly total: number },
): Promise<{ model: Model; placeholders: Placeholder[] }> {
  const { model, placeholders } = await learn(sample, settings, options, { total: options.total });
  return { model, placeholders };
}

export interface BlockingKeys {
  /** Record `i` has `keys[starts[i]..starts[i + 1])`, exact keys included. */
  readonly starts: Uint32Array;
  readonly keys: Int32Array;
  /** What a large block is sorted by. Identities settle ties. */
  readonly order: Float64Array;
  /** As in `Resolution`. */
  readonly codes: Record<string, Int32Array>;
}

export function blockingKeys(model: Model, batch: RecordBatch): BlockingKeys {
  const records = prepareRecords(model, batch);
  const maker = new KeyMaker(model, records);
  const starts = new Uint32Array(batch.count + 1);
  const keys: number[] = [];
  for (let record = 0; record < batch.count; record++) {
    for (let i = maker.keysOf(record) - 1; i >= 0; i--)
      if (maker.keys.indexOf(maker.keys[i]) === i) keys.push(maker.keys[i]);
    starts[record + 1] = keys.length;
  }
  const codes = planCodes(model, records);
  runHere(codeTask, codes, codes.ranges.parts);
  const order = Float64Array.from({ length: batch.count }, (_, record) => blockOrder(model, records, record));
  return { starts, keys: Int32Array.from(keys), order, codes: codes.byColumn };
}

/**
 * Keeps the pairs that clustering needs; the connected groups of these and of `same` decisions are independent.
 * Leave out pairs within one distinct source.
 */
export function scorePairs(model: Model, batch: RecordBatch, { left, right }: Pairs): Scores {
  const list = new PairList();
  for (let pair = 0; pair < left.length; pair++) list.push(left[pair], right[pair]);
  return scoreList(new Scorer(model, prepareRecords(model, batch)), list.toArray());
}

/** Clusters a batch that holds one or more whole connected groups. */
export function clusterPairs(
  model: Model,
  batch: RecordBatch,
  pairs: ScoredPairs,
  options: RunOptions = {},
): Promise<Clustering> {
  return clusterRecords(model, prepareRecords(model, batch), pairs, options.decisions ?? [], runner(options));
}
