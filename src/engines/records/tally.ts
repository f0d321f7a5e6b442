import type { TextColumn } from "../../core/text-column.js";
import { type Counts, countsFor, type Seating } from "./seating.js";

/** One column's votes. */
export interface Votes {
  /** By record, a hash of its normalised value, or -1 where it has none. */
  readonly codes: Int32Array;
  /** A hash of the record's value as it is written. */
  spelling(record: number): number;
}

/** FNV-1a. Unlike the matcher's hash, it tells apart spellings that differ only in their spaces. */
export function spellingOf({ bytes, offsets }: TextColumn): Votes["spelling"] {
  return (record) => {
    let hash = 0x811c9dc5 | 0;
    for (let at = offsets[record], end = offsets[record + 1]; at < end; at++) {
      hash = Math.imul(hash ^ bytes[at], 0x01000193);
    }
    return hash;
  };
}

const MOST_TO_SCAN = 24;

/** Groups equal values: `heads[i]` is the first index that has the value of index `i`, and `sizes` counts by head. */
class EqualValues {
  readonly values: Int32Array;
  readonly heads: Uint32Array;
  readonly sizes: Uint32Array;

  constructor(most: number) {
    this.values = new Int32Array(most);
    this.heads = new Uint32Array(most);
    this.sizes = new Uint32Array(most);
  }

  group(count: number): void {
    const { values, heads, sizes } = this;
    const seen = count > MOST_TO_SCAN ? new Map<number, number>() : undefined;
    for (let at = 0; at < count; at++) {
      let head = 0;
      if (seen) {
        head = seen.get(values[at]) ?? at;
        seen.set(values[at], head);
      } else while (values[head] !== values[at]) head++;
      heads[at] = head;
      sizes[at] = 0;
      sizes[head]++;
    }
  }
}

/** Holds each cluster's vote on one column. See `VERDICT` for what `place` and `rivals` mean. */
export function tally(
  { codes, spelling }: Votes,
  { seated, size, largest }: Seating,
): { place: Counts; rivals: Counts } {
  const place = countsFor(largest, codes.length);
  const rivals = countsFor(largest, codes.length);
  for (let record = 0; record < codes.length; record++) place[record] = codes[record] === -1 ? 0 : 1;

  const voters = new Uint32Array(largest);
  const byValue = new EqualValues(largest);
  const bySpelling = new EqualValues(largest);
  const { heads, sizes: votes } = byValue;
  const nextPlace = new Uint32Array(largest + 1);
  for (let start = 0, end = 0; start < seated.length; start = end) {
    end = start + size[seated[start]];
    let count = 0;
    for (let at = start; at < end; at++) {
      const code = codes[seated[at]];
      if (code === -1) continue;
      voters[count] = seated[at];
      byValue.values[count++] = code;
    }
    if (count < 2) continue;
    byValue.group(count);

    // A counting sort of the values by their votes, which keeps equally common ones in order of seat.
    for (let total = 0; total <= count; total++) nextPlace[total] = 0;
    for (let at = 0; at < count; at++) nextPlace[votes[at]]++;
    for (let total = count, free = 1; total > 0; total--) {
      const values = nextPlace[total];
      nextPlace[total] = free;
      free += values;
    }
    for (let at = 0; at < count; at++) {
      const record = voters[at];
      place[record] = heads[at] === at ? nextPlace[votes[at]]++ : place[voters[heads[at]]];
      bySpelling.values[at] = votes[heads[at]] > 1 ? spelling(record) : at;
    }

    bySpelling.group(count);
    for (let at = 0; at < count; at++) {
      rivals[voters[at]] = Math.max(0, votes[heads[at]] - bySpelling.sizes[bySpelling.heads[at]]);
    }
  }
  return { place, rivals };
}
