import { PairList, tableSize } from "../arrays.js";
import type { Profile } from "../model/model.js";
import { compareRecords, type Records } from "../records/records.js";
import { type Buckets, bucketSize } from "./buckets.js";
import { blockOrder } from "./key-maker.js";

/** Groups records by key and lists the pairs within each group, the lower record first. */
export class BlockPairer {
  readonly pairs = new PairList();
  /** By a key's place, its last entry plus one. */
  private heads = new Int32Array(0);
  /** Three for each entry: its key, its record, and the entry before it with the same key, plus one. */
  private entries = new Int32Array(0);
  private members = new Int32Array(0);
  private readonly isDistinct = new Uint8Array(1 << 16);

  constructor(
    private readonly profile: Profile,
    private readonly records: Records,
    private readonly distinct: readonly number[],
  ) {
    for (const source of distinct) this.isDistinct[source] = 1;
  }

  pairBucket(keys: readonly Buckets[], bucket: number): void {
    const size = bucketSize(keys, bucket);
    const mask = tableSize(size) - 1;
    if (this.members.length < size) {
      this.members = new Int32Array(2 * size);
      this.entries = new Int32Array(6 * size);
      this.heads = new Int32Array(tableSize(2 * size));
    }
    this.heads.fill(0, 0, mask + 1);
    let used = 0;
    for (const buckets of keys) used = this.enter(buckets, buckets[bucket], buckets[bucket + 1], mask, used);
    this.pairEntries(used);
  }

  /** Chains each key and record of a range to the last entry with that key, and returns how much of `entries` is used. */
  private enter(buckets: Buckets, start: number, end: number, mask: number, before: number): number {
    const { heads, entries } = this;
    let used = before;
    for (let at = start; at < end; at += 2, used += 3) {
      const key = buckets[at];
      let place = key & mask;
      while (heads[place] !== 0 && entries[heads[place] - 1] !== key) place = (place + 1) & mask;
      entries[used] = key;
      entries[used + 1] = buckets[at + 1];
      entries[used + 2] = heads[place];
      heads[place] = used + 1;
    }
    return used;
  }

  /** Walks each chain of two or more entries from its last, cutting it on the way so that none is walked twice. */
  private pairEntries(used: number): void {
    const { entries, members } = this;
    for (let last = used - 3; last >= 0; last -= 3) {
      if (entries[last + 2] === 0) continue;
      let count = 0;
      for (let entry = last + 1; entry > 0; ) {
        const before = entries[entry + 1];
        if (count === 0 || members[count - 1] !== entries[entry]) members[count++] = entries[entry];
        entries[entry + 1] = 0;
        entry = before;
      }
      if (count <= this.profile.blocking.maxBlock) this.pairAll(count);
      else this.pairNeighbours(count);
    }
  }

  private mayPair(a: number, b: number): boolean {
    const { sources } = this.records;
    return this.distinct.length === 0 || sources[a] !== sources[b] || this.isDistinct[sources[a]] === 0;
  }

  /** Members are in falling order, as entries were added in rising order. */
  private pairAll(count: number): void {
    const { members, pairs } = this;
    for (let i = 1; i < count; i++) {
      for (let j = 0; j < i; j++) if (this.mayPair(members[i], members[j])) pairs.push(members[i], members[j]);
    }
  }

  /** In a block too large for all its pairs, each record meets the next few that it may be paired with. */
  private pairNeighbours(count: number): void {
    const { records, profile, members } = this;
    const orders = new Float64Array(count);
    const places = new Uint32Array(count);
    for (let i = 0; i < count; i++) {
      orders[i] = blockOrder(profile, records, members[i]);
      places[i] = i;
    }
    const sorted = places
      .sort((i, j) => orders[i] - orders[j] || compareRecords(records, members[i], members[j]))
      .map((i) => members[i]);
    // Where each record's run of one distinct source ends, so that a run is stepped over at once.
    const runEnds = new Int32Array(count);
    for (let i = count - 1; i >= 0; i--)
      runEnds[i] = i + 1 < count && !this.mayPair(sorted[i], sorted[i + 1]) ? runEnds[i + 1] : i + 1;
    for (let i = 0; i < count; i++) {
      for (let j = i + 1, met = 0; j < count && met < profile.blocking.window; ) {
        if (this.mayPair(sorted[i], sorted[j])) {
          this.pairs.push(Math.min(sorted[i], sorted[j]), Math.max(sorted[i], sorted[j++]));
          met++;
        } else j = runEnds[j];
      }
    }
  }
}
