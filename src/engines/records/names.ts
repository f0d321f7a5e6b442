import type { TextColumn } from "../../core/text-column.js";
import { sharedArray } from "../../matching/arrays.js";
import { combine, hashBytes, hashText } from "../../matching/hash.js";
import type { PairDecision, RecordBatch } from "../../matching/index.js";
import type { MatcherJob } from "../matcher.js";

/** Each record's `ORDER` and name, by position. */
export interface Names {
  readonly orders: BigInt64Array;
  /** Places in the job's `sources`. */
  readonly sources: Uint16Array;
  readonly keys: TextColumn;
}

/** The records as the matching code takes them, each known by a hash of its name. */
export function namedBatch(columns: RecordBatch["columns"], names: Names, known: MatcherJob["sources"]): RecordBatch {
  const count = names.orders.length;
  const { bytes, offsets } = names.keys;
  const sourceHashes = known.map(({ name }) => hashText(name));
  const sources = sharedArray(Uint16Array, count);
  const identities = sharedArray(Uint32Array, count);
  for (let record = 0; record < count; record++) {
    const source = names.sources[record];
    sources[record] = known[source].index;
    identities[record] = combine(sourceHashes[source], hashBytes(bytes, offsets[record], offsets[record + 1]));
  }
  return { count, columns, sources, identities };
}

/** The position of the record that has this `ORDER`. */
export function positionOf({ orders }: Names, order: number): number {
  let [low, high] = [0, orders.length - 1];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (orders[middle] < order) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Decisions by the records' `ORDER`, as decisions by their positions. */
export function positionsOf(names: Names, decisions: readonly PairDecision[]): PairDecision[] {
  return decisions.map(({ left, right, same }) => ({
    left: positionOf(names, left),
    right: positionOf(names, right),
    same,
  }));
}
