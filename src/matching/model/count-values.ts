import { hasPieces, pieces, readPieces } from "../blocking/pieces.js";
import { domainHash } from "../compare/email-name.js";
import { readTerms, TEXT_SCALE, terms } from "../compare/text.js";
import { combine } from "../hash.js";
import { IntMap } from "../int-map.js";
import { KINDS } from "../kinds.js";
import type { Layout } from "../records/layout.js";
import { cellOf, hashAt, lotOf, type Records } from "../records/records.js";
import { defineTask } from "../task.js";
import { type FoundPlaceholder, reviewCommonValues, type Vocabulary } from "./common-values.js";
import { type Frequencies, summarize } from "./frequencies.js";
import type { Statistics } from "./model.js";

export interface CountInput {
  readonly records: Records;
  readonly layout: Layout;
  /** One for each comparison, then those of columns that are only keys. */
  readonly vocabularies: readonly Vocabulary[];
  readonly total: number;
  /** Whole values are counted in about this many records. */
  readonly sampleSize: number;
  readonly fragments: boolean;
}

const PIECE_SAMPLE = 300_000;
const TERM_SAMPLE = 20_000;
const ALL = 2 ** 32;

/** Adds one value, given by its cell, to the counts. */
type Tally = (counts: IntMap, cell: number) => void;

function lotLimit({ records }: CountInput, sampleSize: number): number {
  return Math.min(1, sampleSize / records.count) * ALL;
}

function scaleOf(input: CountInput, sampleSize: number): number {
  return (input.total / input.records.count) * (ALL / lotLimit(input, sampleSize)) || 1;
}

/** Lists the hash and the record of each value of a sample, side by side, and returns how much of `values` that fills. */
function gather({ records }: CountInput, slots: readonly number[], limit: number, values: Int32Array): number {
  const { cells, stride, count } = records;
  let length = 0;
  for (const slot of slots) {
    for (let record = 0, cell = 3 * slot + 1; record < count; record++, cell += stride) {
      if (limit < ALL && lotOf(records, record) >= limit) continue;
      values[length] = cells[cell];
      values[length + 1] = record;
      length += cells[cell] === 0 ? 0 : 2;
    }
  }
  return length;
}

function countHashes(values: Int32Array): IntMap {
  const counts = new IntMap(Math.min(values.length, 16_000));
  for (let at = 0; at < values.length; at += 2) counts.add(values[at], 1);
  return counts;
}

function count(
  input: CountInput,
  slots: readonly number[],
  sampleSize: number,
  tally: Tally,
): { counts: IntMap; counted: number; scale: number } {
  const { records } = input;
  const limit = lotLimit(input, sampleSize);
  const counts = new IntMap(Math.min(records.count, 16_000));
  let counted = 0;
  for (const slot of slots) {
    for (let record = 0; record < records.count; record++) {
      if (lotOf(records, record) >= limit || hashAt(records, record, slot) === 0) continue;
      counted++;
      tally(counts, cellOf(records, record, slot));
    }
  }
  return { counts, counted, scale: scaleOf(input, sampleSize) };
}

/** Counts what `read` finds in each value, once a value. */
function tallyOf(
  { cells, bytes }: Records,
  found: Int32Array,
  read: (bytes: Uint8Array, start: number, end: number) => number,
): Tally {
  const lastCell = new Int32Array(4096).fill(-1);
  const lastFound = new Int32Array(4096);
  return (counts, cell) => {
    for (let i = read(bytes, cells[cell], cells[cell + 3]) - 1; i >= 0; i--) {
      const place = found[i] & 4095;
      if (lastCell[place] !== cell || lastFound[place] !== found[i]) counts.add(found[i], 1);
      lastCell[place] = cell;
      lastFound[place] = found[i];
    }
  };
}

function countParts(input: CountInput, part: number): Omit<Statistics, "values"> {
  const { records, fragments } = input;
  const { kind, slots, byWords } = input.layout.comparisons[part];
  const frequencies = (sampleSize: number, tally: Tally): Frequencies => {
    const { counts, counted, scale } = count(input, slots, Math.min(sampleSize, input.sampleSize), tally);
    return summarize(counts, counted, scale);
  };
  const { cells, bytes } = records;
  if (kind === "email")
    return {
      terms: frequencies(TERM_SAMPLE, (counts, cell) => counts.add(domainHash(bytes, cells[cell], cells[cell + 3]), 1)),
    };
  if (!hasPieces(kind, fragments)) return {};
  const counted = {
    pieces: frequencies(
      PIECE_SAMPLE,
      tallyOf(records, pieces, (...value) => readPieces(...value, fragments && !byWords)),
    ),
  };
  if (KINDS[kind].scale !== TEXT_SCALE) return counted;
  // Each different text counts once, or the name of a large entity would pass for common words.
  const seen = new IntMap(TERM_SAMPLE);
  const readNewTerms = (text: Uint8Array, start: number, end: number): number => {
    const length = readTerms(text, start, end, byWords ?? false);
    return seen.add(terms.subarray(0, length).reduce(combine, 1) || 1, 1) === 1 ? length : 0;
  };
  const { counts, scale } = count(input, slots, TERM_SAMPLE, tallyOf(records, terms, readNewTerms));
  return { ...counted, terms: summarize(counts, seen.size, scale) };
}

/** Counts one vocabulary a part. */
export const countTask = defineTask("count", (input: CountInput) => {
  const { records, layout, vocabularies, sampleSize } = input;
  const room = new Int32Array(2 * records.count * Math.max(...vocabularies.map(({ slots }) => slots.length), 0));
  const [limit, scale] = [lotLimit(input, sampleSize), scaleOf(input, sampleSize)];
  return (part): { statistics: Statistics; placeholders: FoundPlaceholder[] } => {
    const gathered = room.subarray(0, gather(input, vocabularies[part].slots, limit, room));
    const counts = countHashes(gathered);
    const found = reviewCommonValues(records, layout, vocabularies[part], { gathered, counts, lotLimit: limit });
    const values = summarize(
      counts,
      found.reduce((rest, placeholder) => rest - placeholder.count, gathered.length / 2),
      scale,
    );
    return {
      statistics: part < layout.comparisons.length ? { values, ...countParts(input, part) } : { values },
      placeholders: found.map((placeholder) => ({ ...placeholder, count: Math.round(placeholder.count * scale) })),
    };
  };
});
