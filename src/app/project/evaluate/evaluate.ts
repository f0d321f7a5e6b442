import { OnefoldError } from "../../../core/errors.js";
import { listed } from "../../../core/words.js";
import { concatenate } from "../../../matching/arrays.js";
import { assessPairs, clustersByThreshold, type Pairs, type RecordBatch } from "../../../matching/index.js";
import { POSITION } from "../../../store/resolve-files.js";
import { isAmong, membersWhere } from "../members.js";
import type { FileOptions } from "../project.js";
import type { ResolvedRun } from "../resolved-run.js";
import type { Accuracy, Evaluation, LabelledPair } from "../results.js";
import { withUserFile } from "../user-file.js";
import { readEntityTruth } from "./entity-truth.js";
import { readPairTruth } from "./pair-truth.js";
import { readIntegers } from "./read-integers.js";
import { withRunRecords } from "./replay.js";
import type { PairCounts, Partition, Truth } from "./truth.js";

const SAMPLES = 20;
const THRESHOLDS = [0.5, 0.7, 0.8, 0.9, 0.95, 0.99];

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

async function partitionOf(run: ResolvedRun): Promise<Partition> {
  const firsts = `SELECT min(${POSITION}) OVER (PARTITION BY entity_id) AS first FROM ${run.relation("members")} ORDER BY ${POSITION}`;
  const [first] = await readIntegers(await run.engine(), firsts, ["first"]);
  return new Uint32Array(first.buffer);
}

/** The first pairs that pass the test, and only one for each two entities. */
function samplesOf({ left, right }: Pairs, partition: Partition, test: (pair: number) => boolean): number[] {
  const found = new Map<string, number>();
  for (let pair = 0; pair < left.length && found.size < SAMPLES; pair++) {
    if (test(pair)) found.set(`${partition[left[pair]]} ${partition[right[pair]]}`, pair);
  }
  return [...found.values()];
}

/** Scores the pairs that the run got wrong, to tell those that blocking missed from those that scored too low. */
async function mistakesOf(
  run: ResolvedRun,
  batch: RecordBatch,
  truth: Truth,
  partition: Partition,
): Promise<Pick<Evaluation, "missedByBlocking" | "falseMerges" | "missedMerges">> {
  const [missed, wrong] = [truth.missed(partition), truth.wrong(partition, SAMPLES)];
  const joined = (side: keyof Pairs): Uint32Array => concatenate(Uint32Array, [missed[side], wrong[side]]);
  const [left, right] = [joined("left"), joined("right")];
  const { score, paired } = assessPairs(run.model, batch, { left, right });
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
      samples: await named(samplesOf(missed, partition, (pair) => paired[pair] === 0)),
    },
    missedMerges: await named(samplesOf(missed, partition, (pair) => paired[pair] === 1)),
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
  const partition = await partitionOf(run);
  const accuracy = accuracyOf(truth.count(partition));
  return withRunRecords(run, async (batch, matching) => {
    const mistakes = await mistakesOf(run, batch, truth, partition);
    const thresholds = [{ threshold: mergeAt, ...accuracy }];
    const others = THRESHOLDS.filter((threshold) => threshold !== mergeAt);
    for await (const { threshold, cluster } of clustersByThreshold(batch, run.model.settings, others, matching)) {
      thresholds.push({ threshold, ...accuracyOf(truth.count(cluster)) });
    }
    thresholds.sort((one, other) => one.threshold - other.threshold);
    return {
      step: run.step,
      run: run.run,
      mergeAt,
      labelledRecords,
      unknownRecords,
      ...accuracy,
      thresholds,
      ...mistakes,
    };
  });
}
