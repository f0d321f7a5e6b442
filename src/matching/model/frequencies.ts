import { IntMap } from "../int-map.js";

/** How many other records share each value. Only the commonest values are listed, which bounds a model's size. */
export interface Frequencies {
  /** Base 64 of 32-bit integers: each listed value's hash, then how many others share it. */
  readonly listed: string;
  /** How many others share a value that is not listed, on average. */
  readonly unlisted: number;
  /** How many records have a value. */
  readonly total: number;
  /** How many others share the value of a record taken at random. */
  readonly mean: number;
}

const MOST_LISTED = 16_000;
/** Counts from here up are always listed. */
const HISTOGRAM_SIZE = 4096;

/** How many values have each count; the last entry is for that count and more. */
function histogramOf({ entries }: IntMap): Int32Array {
  const histogram = new Int32Array(HISTOGRAM_SIZE + 1);
  for (let at = 1; at < entries.length; at += 2) histogram[Math.min(entries[at], HISTOGRAM_SIZE)]++;
  return histogram;
}

function hashesFrom({ entries }: IntMap, least: number, hashes: Int32Array): Int32Array {
  for (let at = 0, next = 0; at < entries.length; at += 2) if (entries[at + 1] >= least) hashes[next++] = entries[at];
  return hashes;
}

/** Summarises counts by hash that were taken from `counted` records, one in every `scale`. */
export function summarize(counts: IntMap, counted: number, scale: number): Frequencies {
  const histogram = histogramOf(counts);
  // In a sample, a count of two or three says little about the whole.
  const lowest = scale > 1 ? 4 : 2;
  let least = HISTOGRAM_SIZE;
  let size = histogram[least];
  while (least > lowest && size + histogram[least - 1] <= MOST_LISTED) size += histogram[--least];
  let tailPairs = 0;
  let tailRecords = 0;
  for (let count = 1; count < least; count++) {
    tailPairs += histogram[count] * count * (count - 1);
    tailRecords += histogram[count] * count;
  }
  const hashes = hashesFrom(counts, least, new Int32Array(size)).sort();
  const listed = new Int32Array(2 * size);
  let pairs = tailPairs;
  for (let i = 0; i < size; i++) {
    const count = counts.get(hashes[i]);
    listed[2 * i] = hashes[i];
    listed[2 * i + 1] = Math.min(2 ** 31 - 1, Math.round((count - 1) * scale));
    pairs += count * (count - 1);
  }
  return {
    listed: Buffer.from(listed.buffer).toString("base64"),
    unlisted: (scale * tailPairs) / (tailRecords || 1),
    total: counted * scale,
    mean: (scale * pairs) / (counted || 1),
  };
}

export function listedEntries(frequencies: Frequencies): Int32Array {
  return new Int32Array(new Uint8Array(Buffer.from(frequencies.listed, "base64")).buffer);
}

const tables = new WeakMap<Frequencies, IntMap>();

/** Frequencies in the form for looking values up. */
export class FrequencyTable {
  readonly total: number;
  readonly unlisted: number;
  readonly listed: IntMap;

  constructor(frequencies: Frequencies) {
    this.total = frequencies.total;
    this.unlisted = frequencies.unlisted;
    this.listed = tables.get(frequencies) ?? unpack(frequencies);
  }

  /** How many other records are expected to have the value with this hash. */
  others(hash: number): number {
    return this.listed.get(hash) || this.unlisted;
  }
}

function unpack(frequencies: Frequencies): IntMap {
  const entries = listedEntries(frequencies);
  const table = new IntMap(entries.length / 2);
  for (let at = 0; at < entries.length; at += 2) table.add(entries[at], entries[at + 1]);
  tables.set(frequencies, table);
  return table;
}
