import type { Pairs } from "../../../matching/index.js";
import type { Evaluation } from "../results.js";

/** For each record's position, a number that the records of one entity share. It is one of their positions. */
export type Partition = Uint32Array;

export interface PairCounts {
  /** Pairs that are one entity in the labels, in the partition, and in both. Only labelled pairs count. */
  readonly labelled: number;
  readonly merged: number;
  readonly both: number;
}

/** The user's labels, on the positions of a run's records. */
export interface Truth extends Pick<Evaluation, "labelledRecords" | "unknownRecords"> {
  count(partition: Partition): PairCounts;
  /** Every pair that the labels join and the partition does not. */
  missed(partition: Partition): Pairs;
  /** Up to `most` pairs that the partition joins and the labels do not. */
  wrong(partition: Partition, most: number): Pairs;
}

export const UNKNOWN_SAMPLES = 3;

export function pairsOf(list: readonly (readonly number[])[]): Pairs {
  return { left: Uint32Array.from(list, ([left]) => left), right: Uint32Array.from(list, ([, right]) => right) };
}
