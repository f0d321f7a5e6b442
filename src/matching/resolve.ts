import { sharedArray } from "./arrays.js";
import { type Candidates, findCandidates } from "./blocking/candidates.js";
import { clusterRecords } from "./cluster/cluster-records.js";
import { lookupIndex } from "./lookup.js";
import type { Model } from "./model/model.js";
import { profileBatch } from "./model/profile.js";
import { joinScores, type Scores, scoreTask } from "./model/score-pairs.js";
import { train } from "./model/train.js";
import { usedColumns } from "./records/batch.js";
import { slotsOfColumn } from "./records/layout.js";
import type { Records } from "./records/records.js";
import { defineTask, NO_WORKERS, type Ranges, type Run, rangeOf, splitIntoRanges, type Workers } from "./task.js";
import type { Clustering, LookupIndex, MatchSettings, PairDecision, Placeholder, RecordBatch } from "./types.js";

export interface RunOptions {
  readonly workers?: Workers;
  readonly signal?: AbortSignal;
  readonly decisions?: readonly PairDecision[];
}

export interface Resolution extends Clustering {
  readonly model: Model;
  readonly placeholders: readonly Placeholder[];
  /** By used column, a 31-bit hash of each record's normalised value; -1 where missing or a placeholder. */
  readonly codes: Readonly<Record<string, Int32Array>>;
  /** Counts of scored pairs in 50 equal bins from 0 to 1. */
  readonly histogram: readonly number[];
  readonly comparedPairs: number;
  /** Present when asked for. It costs no work, only the memory of keeping it. */
  readonly index?: LookupIndex;
}

export function runner({ workers = NO_WORKERS, signal }: RunOptions): Run {
  return (task, input, parts) => workers.run(task, input, parts, signal);
}

export interface Learned {
  readonly model: Model;
  readonly placeholders: Placeholder[];
  readonly records: Records;
  readonly candidates: Candidates;
}

/** Normalises, counts, blocks and trains. See `profileBatch` and `findCandidates` for the sizes. */
export async function learn(
  batch: RecordBatch,
  settings: MatchSettings,
  options: RunOptions,
  sizes: { total?: number; counted?: number; probes?: number },
): Promise<Learned> {
  const run = runner(options);
  const { profile, records, placeholders } = await profileBatch(
    batch,
    settings,
    sizes.total ?? batch.count,
    sizes.counted ?? batch.count,
    run,
  );
  const candidates = await findCandidates(profile, records, run, sizes.probes);
  return {
    model: train(profile, records, candidates.pairs, options.decisions ?? []),
    placeholders,
    records,
    candidates,
  };
}

export async function scoreCandidates({ model, records, candidates: { pairs } }: Learned, run: Run): Promise<Scores> {
  return joinScores(await run(scoreTask, { model, records, pairs }, pairs.length));
}

interface CodeInput {
  readonly records: Records;
  readonly columns: readonly { readonly name: string; readonly slots: readonly number[]; readonly codes: Int32Array }[];
  readonly ranges: Ranges;
}

export const codeTask = defineTask(
  "codes",
  ({ records: { cells, stride }, columns, ranges }: CodeInput) =>
    (part): void => {
      const [start, end] = rangeOf(ranges, part);
      for (const { slots, codes } of columns) {
        for (let record = start; record < end; record++) {
          let hash = 0;
          for (let i = 0; i < slots.length; i++) hash = (hash + cells[record * stride + 3 * slots[i] + 1]) | 0;
          codes[record] = hash === 0 ? -1 : hash & 0x7fffffff;
        }
      }
    },
);

/** Room for the codes of each column, and the input of the task that fills it. */
export function planCodes(
  { layout, settings }: Model,
  records: Records,
): CodeInput & { byColumn: Record<string, Int32Array> } {
  const columns = usedColumns(settings).map((name) => ({
    name,
    slots: slotsOfColumn(layout.slots, name),
    codes: sharedArray(Int32Array, records.count),
  }));
  return {
    records,
    columns,
    ranges: splitIntoRanges(records.count),
    byColumn: Object.fromEntries(columns.map(({ name, codes }) => [name, codes])),
  };
}

/** Finds the entities among the records. */
export async function resolve(
  batch: RecordBatch,
  settings: MatchSettings,
  options: RunOptions & { readonly index?: boolean } = {},
): Promise<Resolution> {
  const run = runner(options);
  const learned = await learn(batch, settings, options, {});
  const { model, records, placeholders } = learned;
  const index = options.index ? lookupIndex(batch, settings, learned.candidates.keys) : undefined;
  learned.candidates.keys.length = 0;
  const scores = await scoreCandidates(learned, run);
  const clustering = await clusterRecords(model, records, scores, options.decisions ?? [], run);
  const codes = planCodes(model, records);
  await run(codeTask, codes, codes.ranges.parts);
  const { histogram } = scores;
  return {
    ...clustering,
    model,
    placeholders,
    codes: codes.byColumn,
    histogram,
    comparedPairs: histogram.reduce((sum, count) => sum + count),
    index,
  };
}
