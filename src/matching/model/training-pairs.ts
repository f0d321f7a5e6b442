import type { Comparer } from "../compare/comparer.js";
import { compareRecords, lotOf, type Records, sampleRecords } from "../records/records.js";
import type { PairDecision, Pairs } from "../types.js";
import type { Outcomes } from "./likelihood.js";

const CANDIDATE_SAMPLE = 12_000;
const DRAWN_RECORDS = 2000;
const RANDOM_SAMPLE = 5000;

/** Pairs with their outcomes. */
export interface ComparedPairs extends Pairs, Outcomes {
  readonly count: number;
}

export interface TrainingPairs {
  /** A sample of the pairs that blocking found. Decided pairs come last. */
  readonly candidates: ComparedPairs;
  /** How many of those pairs each one in the sample stands for. */
  readonly scale: number;
  /** For each decided pair, whether it is the same. */
  readonly labels: readonly boolean[];
  /** Pairs taken at random from all that could be compared. */
  readonly random: ComparedPairs;
  /** How many such pairs there are. */
  readonly possible: number;
  /** How many records there are. */
  readonly total: number;
  /** By source, how many records it has. */
  readonly sourceSizes: readonly number[];
}

/** All the records, of which training may be given only those that `trainingLots` draws. */
export interface Population {
  /** By source, how many records it has. */
  readonly sourceSizes: readonly number[];
  /** How many pairs blocking found. */
  readonly candidates: number;
}

const sizeOf = ({ sourceSizes }: Population): number => sourceSizes.reduce((sum, size) => sum + size, 0);

/** Where each record has many candidates, few of them are matches, so more are drawn. */
function keptShare(population: Population): number {
  const { candidates } = population;
  const wanted = Math.max(CANDIDATE_SAMPLE, (DRAWN_RECORDS * candidates) / sizeOf(population));
  return Math.min(1, Math.min(wanted, 4 * CANDIDATE_SAMPLE) / candidates) || 1;
}

/** Training reads the candidates of each record whose lot is below `paired`, and each record's values below `random`. */
export function trainingLots(population: Population): { paired: number; random: number } {
  return {
    paired: (1 - Math.sqrt(1 - keptShare(population))) * 2 ** 32,
    random: (RANDOM_SAMPLE / 2 / sizeOf(population)) * 2 ** 32,
  };
}

export function populationOf({ sources }: Records, candidates: readonly Int32Array[]): Population {
  const sourceSizes: number[] = [];
  for (const source of sources) {
    while (sourceSizes.length <= source) sourceSizes.push(0);
    sourceSizes[source]++;
  }
  return { sourceSizes, candidates: candidates.reduce((sum, pairs) => sum + pairs.length / 2, 0) };
}

type Pair = readonly [left: number, right: number];

function compareAll(comparer: Comparer, pairs: readonly Pair[]): ComparedPairs {
  const width = comparer.levels.length;
  const levels = new Int8Array(pairs.length * width);
  const commonness = new Float64Array(levels.length);
  const leastChance = new Float64Array(levels.length);
  const [left, right] = [new Uint32Array(pairs.length), new Uint32Array(pairs.length)];
  for (let pair = 0, at = 0; pair < pairs.length; pair++) {
    left[pair] = pairs[pair][0];
    right[pair] = pairs[pair][1];
    comparer.compare(left[pair], right[pair]);
    for (let index = 0; index < width; index++, at++) {
      levels[at] = comparer.levels[index];
      commonness[at] = comparer.commonness[index];
      leastChance[at] = comparer.leastChance[index];
    }
  }
  return { count: pairs.length, left, right, levels, commonness, leastChance };
}

/** Puts pairs in an order that does not depend on the rows', so that sums over them come out the same to the last bit. */
function inFixedOrder(records: Records, pairs: readonly Pair[]): Pair[] {
  return pairs
    .map((pair): Pair => (compareRecords(records, pair[0], pair[1]) < 0 ? pair : [pair[1], pair[0]]))
    .sort((a, b) => compareRecords(records, a[0], b[0]) || compareRecords(records, a[1], b[1]));
}

/** Every candidate of a share of the records, so that each of those meets all its rivals. */
function sampleCandidates(records: Records, candidates: readonly Int32Array[], limit: number): Pair[] {
  const isDrawn = new Uint8Array(records.count);
  for (let record = 0; record < records.count; record++) isDrawn[record] = Number(lotOf(records, record) < limit);
  const sample: Pair[] = [];
  for (const pairs of candidates) {
    for (let at = 0; at < pairs.length; at += 2)
      if (isDrawn[pairs[at]] | isDrawn[pairs[at + 1]]) sample.push([pairs[at], pairs[at + 1]]);
  }
  return inFixedOrder(records, sample);
}

function randomPairs(records: Records, distinct: readonly number[], total: number): Pair[] {
  const { sources } = records;
  const sample = sampleRecords(records, (RANDOM_SAMPLE / 2) * (records.count / total));
  const pairs: Pair[] = [];
  for (let step = 1; step < Math.min(sample.length, 128) && pairs.length < RANDOM_SAMPLE; step++) {
    for (let i = step; i < sample.length; i++) {
      const [a, b] = [sample[i - step], sample[i]];
      if (sources[a] !== sources[b] || !distinct.includes(sources[a])) pairs.push([a, b]);
    }
  }
  return pairs;
}

export function gatherTrainingPairs(
  comparer: Comparer,
  records: Records,
  candidates: readonly Int32Array[],
  distinct: readonly number[],
  decisions: readonly PairDecision[],
  population: Population,
): TrainingPairs {
  const { sourceSizes } = population;
  const total = sizeOf(population);
  const sample = sampleCandidates(records, candidates, trainingLots(population).paired);
  const decided = [true, false].map((same) =>
    inFixedOrder(
      records,
      decisions.filter((decision) => decision.same === same).map(({ left, right }) => [left, right]),
    ),
  );
  const pairsAmong = (size: number): number => (size * (size - 1)) / 2;
  return {
    candidates: compareAll(comparer, sample.concat(...decided)),
    scale: 1 / keptShare(population),
    labels: decided.flatMap((pairs, different) => pairs.map(() => !different)),
    random: compareAll(comparer, randomPairs(records, distinct, total)),
    possible: distinct.reduce((rest, source) => rest - pairsAmong(sourceSizes[source] ?? 0), pairsAmong(total)),
    total,
    sourceSizes,
  };
}
