import type { TextColumn } from "../../core/text-column.js";
import { mix } from "../hash.js";
import { splitAlternatives } from "../normalize/alternatives.js";
import { dayOrderVote } from "../normalize/date.js";
import type { RecordBatch } from "../types.js";
import { cellText, columnOf } from "./batch.js";

const SAMPLE_SIZE = 1500;
/** Text of more bytes than this, on average, is a description rather than a name. */
const LONG_TEXT = 120;

/** Answers questions about raw columns, from a sample that does not depend on row order. */
export class ColumnSurvey {
  private readonly sample: number[] = [];

  constructor(private readonly batch: RecordBatch) {
    const limit = (SAMPLE_SIZE / batch.count) * 2 ** 32;
    for (let record = 0; record < batch.count; record++) {
      if (mix(batch.identities?.[record] ?? record) >>> 0 < limit) this.sample.push(record);
    }
  }

  /** The share of records that have a value in any of the columns. */
  fill(columns: readonly string[]): number {
    const texts = columns.map((column) => columnOf(this.batch, column));
    return (
      this.sample.filter((record) => texts.some((text) => lengthAt(text, record) > 0)).length /
      (this.sample.length || 1)
    );
  }

  isLongText(column: string): boolean {
    const text = columnOf(this.batch, column);
    const lengths = this.sample.map((record) => lengthAt(text, record)).filter(Boolean);
    return lengths.reduce((sum, length) => sum + length, 0) > LONG_TEXT * lengths.length;
  }

  /** The share of the column's values that pass the test. */
  share(column: string, test: (value: string) => boolean): number {
    const values = this.values(column).filter(Boolean);
    return values.filter(test).length / (values.length || 1);
  }

  /** The share of the column's values that are whole numbers from `low` to `high`. */
  shareWithin(column: string, low: number, high: number): number {
    return this.share(column, (value) => /^\d+(\.0+)?$/.test(value) && Number(value) >= low && Number(value) <= high);
  }

  holdsYears(column: string): boolean {
    return this.shareWithin(column, 1400, 2100) > 0.9;
  }

  /** Among records that have both columns, the share whose values have a word in common; 1 if there are none. */
  overlap(first: string, second: string): number {
    const wordsOf = (column: string): string[][] =>
      this.values(column).map((value) => value.toLowerCase().match(/\p{L}{2,}/gu) ?? []);
    const others = wordsOf(second);
    const both = wordsOf(first).flatMap((words, i) =>
      words.length && others[i].length ? [words.some((word) => others[i].includes(word))] : [],
    );
    return both.length === 0 ? 1 : both.filter(Boolean).length / both.length;
  }

  isDayFirst(column: string, country: string | undefined): boolean {
    const { bytes, offsets } = columnOf(this.batch, column);
    const votes = this.sample.reduce(
      (sum, record) => sum + dayOrderVote(bytes, offsets[record], offsets[record + 1]),
      0,
    );
    return votes === 0 ? country?.toUpperCase() !== "US" : votes > 0;
  }

  /** The most alternatives that one cell holds. Every record is read, so that none is left out. */
  mostAlternatives(column: string): number {
    const { bytes, offsets } = columnOf(this.batch, column);
    const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
    let most = 1;
    if (!buffer.includes(91)) return most;
    for (let record = 0; record < this.batch.count; record++)
      most = Math.max(most, splitAlternatives(bytes, offsets[record], offsets[record + 1]));
    return most;
  }

  private values(column: string): string[] {
    const text = columnOf(this.batch, column);
    return this.sample.map((record) => cellText(text, record));
  }
}

function lengthAt({ offsets }: TextColumn, record: number): number {
  return offsets[record + 1] - offsets[record];
}
