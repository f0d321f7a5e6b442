import { sameBytes, textOf } from "../hash.js";

/**
 * Normalised records, row by row, so that comparing two touches few cache lines. A value is known by its cell, an
 * index into `cells`: its bytes run from `cells[cell]` to `cells[cell + 3]`; `cells[cell + 1]` is its hash, which is 0
 * where the value is missing or a placeholder; and `cells[cell + 2]` is its listed frequency, or 0.
 */
export interface Records {
  readonly count: number;
  /** Entries of `cells` for each record: three a slot, and one to close the last. */
  readonly stride: number;
  readonly cells: Int32Array;
  readonly bytes: Uint8Array;
  /** A hash of all of each record's values. */
  readonly fingerprints: Int32Array;
  readonly identities: Uint32Array;
  readonly sources: Uint16Array;
}

export function cellOf(records: Records, record: number, slot: number): number {
  return record * records.stride + 3 * slot;
}

export function hashAt(records: Records, record: number, slot: number): number {
  return records.cells[record * records.stride + 3 * slot + 1];
}

/** Whether two cells hold the same value. A missing value equals nothing. */
export function equalCells({ cells, bytes }: Records, a: number, b: number): boolean {
  return (
    cells[a + 1] === cells[b + 1] &&
    cells[a + 1] !== 0 &&
    sameBytes(bytes, cells[a], cells[a + 3], cells[b], cells[b + 3])
  );
}

/** Whether any of one record's alternatives equals any of the other's. */
export function shareValue(records: Records, a: number, b: number, slots: readonly number[]): boolean {
  for (const first of slots) {
    for (const second of slots)
      if (equalCells(records, cellOf(records, a, first), cellOf(records, b, second))) return true;
  }
  return false;
}

export function valueText(records: Records, record: number, slot: number): string | null {
  const cell = cellOf(records, record, slot);
  return records.cells[cell + 1] === 0 ? null : textOf(records.bytes, records.cells[cell], records.cells[cell + 3]);
}

/** An order of records that does not depend on the order of the rows. */
export function compareRecords({ fingerprints, identities }: Records, a: number, b: number): number {
  return fingerprints[a] - fingerprints[b] || identities[a] - identities[b] || a - b;
}

/** Each record's place in a random order, from 0 to 2^32, by which samples are drawn. */
export function lotOf({ fingerprints, identities }: Records, record: number): number {
  return Math.imul(fingerprints[record] ^ identities[record], 0x9e3779b1) >>> 0;
}

/** About `size` records, the same ones in the same order whatever the order of the rows. */
export function sampleRecords(records: Records, size: number): number[] {
  const limit = (size / records.count) * 2 ** 32;
  const sample: number[] = [];
  for (let record = 0; record < records.count; record++) if (lotOf(records, record) < limit) sample.push(record);
  return sample.sort((a, b) => lotOf(records, a) - lotOf(records, b) || compareRecords(records, a, b));
}

/** Keeps the reads of `prefetch` from being optimised away. */
const sink = new Int32Array(1);

/** Touches the listed records. Reads that do not wait on each other overlap, where one by one each would miss the cache. */
export function prefetch({ cells, bytes, stride }: Records, list: Int32Array, start: number, end: number): void {
  let bits = 0;
  for (let at = start; at < end; at++)
    bits |= cells[list[at] * stride] | cells[list[at] * stride + (stride >> 1)] | cells[list[at] * stride + stride - 1];
  for (let at = start; at < end; at++)
    bits |= bytes[cells[list[at] * stride]] | bytes[cells[list[at] * stride + stride - 1]];
  sink[0] = bits;
}
