// The phases one by one, for an engine that moves the records itself. Each takes raw values and the model, no more.
import { PairList } from "./arrays.js";
import { blockOrder, KeyMaker } from "./blocking/key-maker.js";
import { clusterRecords } from "./cluster/cluster-records.js";
import { type Chosen, chooseMatches } from "./match.js";
import type { Model } from "./model/model.js";
import { prepareRecords } from "./model/prepare.js";
import { type Scores, scoreList } from "./model/score-pairs.js";
import { Scorer } from "./model/scorer.js";
import { train } from "./model/train.js";
import type { Population } from "./model/training-pairs.js";
import { lotOf } from "./records/records.js";
import { codeTask, learn, planCodes, type Resolution, type RunOptions, runner } from "./resolve.js";
import { runHere } from "./task.js";
import type { Clustering, MatchSettings, PairDecision, Pairs, Placeholder, RecordBatch, ScoredPairs } from "./types.js";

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
  /** Each record's place in the draw for training. */
  readonly lots: Uint32Array;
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
  const order = Float64Array.from({ length: batch.count }, (_, record) => blockOrder(model, records, record));
  const lots = Uint32Array.from({ length: batch.count }, (_, record) => lotOf(records, record));
  return { starts, keys: Int32Array.from(keys), order, lots };
}

function sideBySide({ left, right }: Pairs): Int32Array {
  const list = new PairList();
  for (let pair = 0; pair < left.length; pair++) list.push(left[pair], right[pair]);
  return list.toArray();
}

/**
 * Learns the weights again from the pairs that blocking found among all the records. A small uniform sample hardly
 * holds both records of any match. The batch has the records and the pairs that `trainingLots` draws.
 */
export function retrainModel(
  model: Model,
  batch: RecordBatch,
  pairs: Pairs,
  { population, decisions }: { population: Population; decisions: readonly PairDecision[] },
): Model {
  return train(model, prepareRecords(model, batch), [sideBySide(pairs)], decisions, population);
}

/**
 * Keeps the pairs that clustering needs; the connected groups of these and of `same` decisions are independent.
 * Leave out pairs within one distinct source.
 */
export function scorePairs(model: Model, batch: RecordBatch, pairs: Pairs): Scores {
  return scoreList(new Scorer(model, prepareRecords(model, batch)), sideBySide(pairs));
}

/** Clusters a batch that holds one or more whole connected groups. */
export async function clusterPairs(
  model: Model,
  batch: RecordBatch,
  pairs: ScoredPairs,
  options: RunOptions = {},
): Promise<Clustering & Pick<Resolution, "codes">> {
  const records = prepareRecords(model, batch);
  const clustering = await clusterRecords(model, records, pairs, options.decisions ?? [], runner(options));
  const codes = planCodes(model, records);
  runHere(codeTask, codes, codes.ranges.parts);
  return { ...clustering, codes: codes.byColumn };
}

/** Chooses matches in a batch that holds one or more whole connected groups. A pair's left is of source 0. */
export function matchPairs(model: Model, batch: RecordBatch, pairs: ScoredPairs): Chosen {
  return chooseMatches(model, prepareRecords(model, batch), pairs, batch.count);
}
