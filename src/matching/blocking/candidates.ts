import { PairList, sharedArray } from "../arrays.js";
import type { Profile } from "../model/model.js";
import { Annotator } from "../model/prepare.js";
import type { Records } from "../records/records.js";
import { defineTask, type Ranges, type Run, rangeOf, splitIntoRanges } from "../task.js";
import { BlockPairer } from "./blocks.js";
import { type Bucketing, type Buckets, bucketSize, toBuckets } from "./buckets.js";
import { KeyMaker } from "./key-maker.js";

const PAIRING_PARTS = 32;
const FILTER_BITS = 23;

/** Buckets for the keys of so many records, each small enough for the cache. */
export function keyBucketing(records: number): Bucketing {
  const bits = Math.min(12, Math.max(1, Math.ceil(Math.log2(records / 2000))));
  return { count: 1 << bits, shift: 32 - bits };
}

interface KeyInput {
  readonly profile: Profile;
  readonly records: Records;
  /** The ranges start at this record. */
  readonly first: number;
  readonly ranges: Ranges;
  readonly bucketing: Bucketing;
  /** A bit for each key that is wanted, by its low bits. Without it, all are. */
  readonly filter?: Int32Array;
}

/** Records are annotated and then keyed in runs that fit the cache. */
const RUN = 4096;

function listKeys(maker: KeyMaker, start: number, end: number, filter: Int32Array | undefined, list: PairList): void {
  const { keys } = maker;
  for (let record = start; record < end; record++) {
    for (let i = maker.keysOf(record) - 1; i >= 0; i--) {
      if (filter === undefined || filter[filterPlace(keys[i])] & (1 << keys[i])) list.push(keys[i], record);
    }
  }
}

export const keyTask = defineTask(
  "keys",
  ({ profile, records, first, ranges, bucketing, filter }: KeyInput) => {
    const annotator = new Annotator(profile, records);
    const maker = new KeyMaker(profile, records);
    const list = new PairList();
    return (part): Buckets => {
      const [start, end] = rangeOf(ranges, part).map((record) => first + record);
      list.length = 0;
      for (let from = start; from < end; from += RUN) {
        annotator.annotate(from, Math.min(end, from + RUN));
        listKeys(maker, from, Math.min(end, from + RUN), filter, list);
      }
      return toBuckets(list, bucketing);
    };
  },
  { followsGarbage: true },
);

function filterPlace(key: number): number {
  return (key & ((1 << FILTER_BITS) - 1)) >> 5;
}

function filterOf(keys: readonly Buckets[]): Int32Array {
  const filter = sharedArray(Int32Array, 1 << (FILTER_BITS - 5));
  for (const buckets of keys)
    for (let at = buckets[0]; at < buckets.length; at += 2) filter[filterPlace(buckets[at])] |= 1 << buckets[at];
  return filter;
}

interface PairInput {
  readonly profile: Profile;
  readonly records: Records;
  readonly keys: readonly Buckets[];
  readonly keyBuckets: number;
  readonly bucketing: Bucketing;
}

export const pairTask = defineTask("pairs", ({ profile, records, keys, keyBuckets, bucketing }: PairInput) => {
  const pairer = new BlockPairer(profile, records, profile.settings.distinct);
  return (part): Buckets => {
    pairer.pairs.length = 0;
    for (let bucket = part; bucket < keyBuckets; bucket += PAIRING_PARTS) pairer.pairBucket(keys, bucket);
    return toBuckets(pairer.pairs, bucketing);
  };
});

/** Lists each pair of one bucket once, grouped by its left record. `lastLeft` has an entry for every record. */
function uniquePairs(
  pairs: readonly Buckets[],
  bucket: number,
  shift: number,
  lastLeft: Int32Array,
  unique: PairList,
): void {
  const first = bucket << shift;
  const ends = new Int32Array((1 << shift) + 1);
  for (const buckets of pairs)
    for (let at = buckets[bucket]; at < buckets[bucket + 1]; at += 2) ends[buckets[at] - first + 1]++;
  for (let i = 1; i < ends.length; i++) ends[i] += ends[i - 1];
  const rights = new Int32Array(bucketSize(pairs, bucket));
  for (const buckets of pairs)
    for (let at = buckets[bucket]; at < buckets[bucket + 1]; at += 2)
      rights[ends[buckets[at] - first]++] = buckets[at + 1];
  for (let left = first, at = 0; at < rights.length; left++) {
    for (; at < ends[left - first]; at++) {
      if (lastLeft[rights[at]] !== left) unique.push(left, rights[at]);
      lastLeft[rights[at]] = left;
    }
  }
}

export const uniqueTask = defineTask(
  "unique",
  ({ pairs, shift, count }: { pairs: readonly Buckets[]; shift: number; count: number }) => {
    const lastLeft = new Int32Array(count).fill(-1);
    const unique = new PairList();
    return (bucket): Int32Array => {
      unique.length = 0;
      uniquePairs(pairs, bucket, shift, lastLeft, unique);
      return unique.toArray();
    };
  },
);

export interface Candidates {
  /** Lists of pairs of records, side by side. Each pair is listed once. */
  readonly pairs: Int32Array[];
  readonly keys: Buckets[];
}

/**
 * Finds the pairs worth scoring, and annotates the records on the way. With `probes`, only pairs with one of the first
 * so many records are wanted, so the other records keep only the keys that those have.
 */
export async function findCandidates(
  profile: Profile,
  records: Records,
  run: Run,
  probes: number = records.count,
): Promise<Candidates> {
  const bucketing = keyBucketing(records.count);
  const keysOf = (first: number, count: number, filter?: Int32Array): Promise<Buckets[]> => {
    const ranges = splitIntoRanges(count);
    return run(keyTask, { profile, records, first, ranges, bucketing, filter }, ranges.parts);
  };
  const keys = await keysOf(0, probes);
  if (probes < records.count) keys.push(...(await keysOf(probes, records.count - probes, filterOf(keys))));
  const shift = Math.max(8, Math.ceil(Math.log2(probes / Math.sqrt(1 + probes / 64))));
  const byLeft = { count: (probes >> shift) + 1, shift };
  const repeated = await run(
    pairTask,
    { profile, records, keys, keyBuckets: bucketing.count, bucketing: byLeft },
    Math.min(PAIRING_PARTS, bucketing.count),
  );
  return { keys, pairs: await run(uniqueTask, { pairs: repeated, shift, count: records.count }, byLeft.count) };
}
