import { type PairList, sharedArray } from "../arrays.js";

/**
 * Pairs of integers grouped by the top bits of the first, so that each group can be worked on in cache. Bucket `b`
 * runs from `buckets[b]` to `buckets[b + 1]`: the array starts with its own directory.
 */
export type Buckets = Int32Array;

export interface Bucketing {
  readonly count: number;
  /** The first integer of a pair, shifted right by this, is its bucket. */
  readonly shift: number;
}

export function toBuckets({ items, length }: PairList, { count, shift }: Bucketing): Buckets {
  const buckets = sharedArray(Int32Array, count + 1 + length);
  const next = new Int32Array(count + 1);
  for (let at = 0; at < length; at += 2) next[(items[at] >>> shift) + 1] += 2;
  next[0] = count + 1;
  for (let bucket = 0; bucket < count; bucket++) next[bucket + 1] += next[bucket];
  buckets.set(next);
  for (let at = 0; at < length; at += 2) {
    const bucket = items[at] >>> shift;
    const place = next[bucket];
    next[bucket] = place + 2;
    buckets[place] = items[at];
    buckets[place + 1] = items[at + 1];
  }
  return buckets;
}

/** How many pairs one bucket has, over several arrays. */
export function bucketSize(arrays: readonly Buckets[], bucket: number): number {
  return arrays.reduce((sum, buckets) => sum + buckets[bucket + 1] - buckets[bucket], 0) / 2;
}
