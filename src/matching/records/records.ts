import { sameBytes, textOf } from "../hash.js";

/**
 * Normalised records, row by row, so that comparing two touches few cache lines. A value is known by its cell, an
 * index into `cells`: its bytes run from `cells[cell]` to `cells[cell + 2]`, and `cells[cell + 1]` is its hash, which
 * is 0 where the value is missing or a placeholder.
 */
export interface Records {
  readonly count: number;
  /** Entries of `cells` for each record: two a slot, and one to close the last. */
  readonly stride: number;
  readonly cells: Int32Array;
  readonly bytes: Uint8Array;
  /** A hash of all of each record's values. */
  readonly fingerprints: Int32Array;
  readonly identities: Uint32Array;
  readonly sources: Uint16Array;
}

export function cellOf(records: Records, record: number, slot: number): number {
  return record * records.stride + 2 * slot;
}

export function hashAt(records: Records, record: number, slot: number): number {
  return records.cells[record * records.stride + 2 * slot + 1];
}

/** Whether two cells hold the same value. A missing value equals nothing. */
export function equalCells({ cells, bytes }: Records, a: number, b: number): boolean {
  return (
    cells[a + 1] === cells[b + 1] &&
    cells[a + 1] !== 0 &&
    sameBytes(bytes, cells[a], cells[a + 2], cells[b], cells[b + 2])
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
  return records.cells[cell + 1] === 0 ? null : textOf(records.bytes, records.cells[cell], records.cells[cell + 2]);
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
