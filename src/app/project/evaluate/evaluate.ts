import { OnefoldError } from "../../../core/errors.js";
import { listed } from "../../../core/words.js";
import { readValues } from "../../../engines/duckdb/matcher/read-records.js";
import { concatenate } from "../../../matching/arrays.js";
import { assessPairs, type Pairs, type RecordBatch } from "../../../matching/index.js";
import { POSITION } from "../../../store/resolve-files.js";
import { isAmong, membersWhere } from "../members.js";
import type { FileOptions } from "../project.js";
import type { ResolvedRun } from "../resolved-run.js";
import type { Accuracy, Evaluation, LabelledPair } from "../results.js";
import { withUserFile } from "../user-file.js";
import { readEntityTruth } from "./entity-truth.js";
import { readPairTruth } from "./pair-truth.js";
import { partitionAt, thresholdsOf } from "./partitions.js";
import type { PairCounts, Partition, Truth } from "./truth.js";

const SAMPLES = 20;

function accuracyOf({ labelled, merged, both }: PairCounts): Accuracy {
  const share = (part: number, whole: number): number | null => (whole === 0 ? null : part / whole);
  return {
    truePositives: both,
    falsePositives: merged - both,
    falseNegatives: labelled - both,
    precision: share(both, merged),
    recall: share(both, labelled),
    f1: share(2 * both, labelled + merged),
  };
}

async function allRecords(run: ResolvedRun): Promise<RecordBatch> {
  const { records: rows, resolution, model } = run;
  const values = { relation: run.relation("records"), rows, columns: resolution.columns, lineage: [], sorted: true };
  return { count: rows, columns: await readValues(await run.engine(), { values, settings: model.settings }) };
}

function firstWhere(count: number, test: (pair: number) => boolean): number[] {
  const found: number[] = [];
  for (let pair = 0; pair < count && found.length < SAMPLES; pair++) if (test(pair)) found.push(pair);
  return found;
}

/** Scores the pairs that the run got wrong, to tell those that blocking missed from those that scored too low. */
async function mistakesOf(
  run: ResolvedRun,
  truth: Truth,
  partition: Partition,
): Promise<Pick<Evaluation, "missedByBlocking" | "falseMerges" | "missedMerges">> {
  const [missed, wrong] = [truth.missed(partition), truth.wrong(partition, SAMPLES)];
  const joined = (side: keyof Pairs): Uint32Array => concatenate(Uint32Array, [missed[side], wrong[side]]);
  const [left, right] = [joined("left"), joined("right")];
  const { score, paired } = assessPairs(run.model, await allRecords(run), { left, right });
  const named = async (pairs: readonly number[]): Promise<LabelledPair[]> => {
    const positions = pairs.flatMap((pair) => [left[pair], right[pair]]);
    const names = new Map(
      (await membersWhere(run, isAmong(POSITION, positions))).map(({ position, name }) => [position, name]),
    );
    return pairs.map((pair) => ({
      left: names.get(left[pair]) as string,
      right: names.get(right[pair]) as string,
      score: score[pair],
    }));
  };
  const misses = missed.left.length;
  const compared = paired.subarray(0, misses).reduce((sum, isPaired) => sum + isPaired, 0);
  return {
    missedByBlocking: {
      count: misses - compared,
      samples: await named(firstWhere(misses, (pair) => paired[pair] === 0)),
    },
    missedMerges: await named(firstWhere(misses, (pair) => paired[pair] === 1)),
    falseMerges: await named(Array.from(wrong.left, (_, at) => misses + at)),
  };
}

export async function evaluate(run: ResolvedRun, file: string, options: FileOptions): Promise<Evaluation> {
  const truth = await withUserFile(await run.engine(), file, options, (read) =>
    read.column("left") ? readPairTruth(run, read) : readEntityTruth(run, read),
  );
  const { labelledRecords, unknownRecords } = truth;
  if (labelledRecords === 0) {
    const names =
      unknownRecords.count > 0 ? ` It names ${listed(unknownRecords.samples)}, and a record is called TABLE:KEY.` : "";
    throw new OnefoldError("data", `${file} has no label for any record of ${run.step}.${names}`);
  }
  const { mergeAt } = run.model.settings;
  const partition = await partitionAt(run, mergeAt);
  const mistakes = await mistakesOf(run, truth, partition);
  const thresholds = [];
  for (const threshold of thresholdsOf(run))
    thresholds.push({ threshold, ...accuracyOf(truth.count(await partitionAt(run, threshold))) });
  const about = { step: run.step, run: run.run, mergeAt, labelledRecords, unknownRecords };
  return { ...about, ...accuracyOf(truth.count(partition)), thresholds, ...mistakes };
}
