import type { TextColumn } from "../../core/text-column.js";
import { type Counts, countsFor, type Seating } from "./seating.js";

/** One column's votes. */
export interface Votes {
  /** By record, a hash of its normalised value, or -1 where it has none. */
  readonly codes: Int32Array;
  /** A hash of the record's value as it is written. */
  spelling(record: number): number;
}

/** By record. See `VERDICT` for what the two mean. */
export interface Tally {
  readonly place: Counts;
  readonly rivals: Counts;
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

/** Ranks the values of each cluster in the line. `votes` has each record's code and spelling, side by side. */
function tallyLine(votes: Int32Array, { sizeInLine, largest }: Seating): Tally {
  const place = countsFor(largest, sizeInLine.length);
  const rivals = countsFor(largest, sizeInLine.length);
  const voters = new Uint32Array(largest);
  const byValue = new EqualValues(largest);
  const bySpelling = new EqualValues(largest);
  const { heads, sizes: totals } = byValue;
  const nextPlace = new Uint32Array(largest + 1);
  for (let start = 0, end = 0; start < sizeInLine.length; start = end) {
    end = start + sizeInLine[start];
    let count = 0;
    for (let at = start; at < end; at++) {
      if (votes[2 * at] === -1) continue;
      voters[count] = at;
      byValue.values[count++] = votes[2 * at];
    }
    byValue.group(count);

    // A counting sort of the values by their votes, which keeps equally common ones in order of seat.
    for (let total = 0; total <= count; total++) nextPlace[total] = 0;
    for (let at = 0; at < count; at++) nextPlace[totals[at]]++;
    for (let total = count, free = 1; total > 0; total--) {
      const values = nextPlace[total];
      nextPlace[total] = free;
      free += values;
    }
    for (let at = 0; at < count; at++) {
      const voter = voters[at];
      place[voter] = heads[at] === at ? nextPlace[totals[at]]++ : place[voters[heads[at]]];
      bySpelling.values[at] = totals[heads[at]] > 1 ? votes[2 * voter + 1] : at;
    }

    bySpelling.group(count);
    for (let at = 0; at < count; at++) {
      rivals[voters[at]] = Math.max(0, totals[heads[at]] - bySpelling.sizes[bySpelling.heads[at]]);
    }
  }
  return { place, rivals };
}

/**
 * Holds each cluster's vote on one column. The votes are first copied into the line, because reading the records
 * in their own order is several times as fast as fetching each cluster's from all over memory.
 */
export function tally({ codes, spelling }: Votes, seating: Seating): Tally {
  const { size, inLine, sizeInLine, largest } = seating;
  const votes = new Int32Array(2 * sizeInLine.length);
  for (let record = 0; record < codes.length; record++) {
    if (size[record] === 1) continue;
    votes[2 * inLine[record]] = codes[record];
    votes[2 * inLine[record] + 1] = spelling(record);
  }

  const line = tallyLine(votes, seating);
  const place = countsFor(largest, codes.length);
  const rivals = countsFor(largest, codes.length);
  for (let record = 0; record < codes.length; record++) {
    if (size[record] === 1) place[record] = codes[record] === -1 ? 0 : 1;
    else {
      place[record] = line.place[inLine[record]];
      rivals[record] = line.rivals[inLine[record]];
    }
  }
  return { place, rivals };
}
