import type { Names } from "./names.js";

/** Counts within a cluster, in the narrowest array that holds the largest cluster's size. */
export type Counts = Uint8Array | Uint32Array;

/** Clusters in an order that does not depend on the order of their records. See `VERDICT` for the arrays by record. */
export interface Seating {
  readonly cluster: Uint32Array;
  readonly size: Counts;
  readonly seat: Counts;
  readonly founder: Uint8Array;
  readonly clusters: number;
  readonly largest: number;
  /** The records of clusters of two or more stand in one line, by cluster and seat. This is each record's place in it. */
  readonly inLine: Uint32Array;
  /** For each place in the line where a cluster starts, its size. */
  readonly sizeInLine: Counts;
}

const MOST_TO_INSERT = 16;

export function countsFor(largest: number, records: number): Counts {
  return largest < 256 ? new Uint8Array(records) : new Uint32Array(records);
}

function byPrecedence({ sources, keys: { bytes, offsets } }: Names): (a: number, b: number) => number {
  return (a, b) => {
    if (sources[a] !== sources[b]) return sources[a] - sources[b];
    const aLength = offsets[a + 1] - offsets[a];
    const bLength = offsets[b + 1] - offsets[b];
    for (let at = 0; at < aLength && at < bLength; at++) {
      const difference = bytes[offsets[a] + at] - bytes[offsets[b] + at];
      if (difference !== 0) return difference;
    }
    return aLength - bLength;
  };
}

/** Nearly every cluster is tiny, and there insertion is several times as fast as the built-in sort. */
function sortRange(items: Uint32Array, start: number, end: number, compare: (a: number, b: number) => number): void {
  if (end - start > MOST_TO_INSERT) {
    items.subarray(start, end).sort(compare);
    return;
  }
  for (let next = start + 1; next < end; next++) {
    const item = items[next];
    let at = next;
    for (; at > start && compare(items[at - 1], item) > 0; at--) items[at] = items[at - 1];
    items[at] = item;
  }
}

/** `labels` gives each record the index of any one record of its cluster. */
export function seatRecords(labels: Uint32Array, names: Names, sourceNames: readonly string[]): Seating {
  const count = labels.length;
  const sizes = new Uint32Array(count);
  const firsts = new Uint32Array(count);
  let [clusters, largest] = [0, 1];
  for (let record = 0; record < count; record++) {
    const label = labels[record];
    if (sizes[label]++ > 0) largest = Math.max(largest, sizes[label]);
    else {
      firsts[label] = record;
      clusters++;
    }
  }

  const cluster = new Uint32Array(count);
  const size = countsFor(largest, count);
  const founder = new Uint8Array(count);
  const seated = new Uint32Array(count);
  const nextFree = new Uint32Array(count);
  let taken = 0;
  for (let record = 0; record < count; record++) {
    const label = labels[record];
    cluster[record] = firsts[label];
    size[record] = sizes[label];
    if (sizes[label] === 1) {
      founder[record] = 1;
      continue;
    }
    if (firsts[label] === record) {
      nextFree[label] = taken;
      taken += sizes[label];
    }
    seated[nextFree[label]++] = record;
  }

  const seat = countsFor(largest, count);
  const inLine = new Uint32Array(count);
  const sizeInLine = countsFor(largest, taken);
  const compare = byPrecedence(names);
  const alphabetical = sourceNames.toSorted();
  const nameRanks = sourceNames.map((name) => alphabetical.indexOf(name));
  for (let start = 0; start < taken; start += size[seated[start]]) {
    const end = start + size[seated[start]];
    sizeInLine[start] = end - start;
    sortRange(seated, start, end, compare);
    let smallest = seated[start];
    for (let at = start; at < end; at++) {
      seat[seated[at]] = at - start;
      inLine[seated[at]] = at;
      if (nameRanks[names.sources[seated[at]]] < nameRanks[names.sources[smallest]]) smallest = seated[at];
    }
    founder[smallest] = 1;
  }
  return { cluster, size, seat, founder, clusters, largest, inLine, sizeInLine };
}
