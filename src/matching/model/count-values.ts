import { hasPieces, pieces, readPieces } from "../blocking/pieces.js";
import { domainHash } from "../compare/email-name.js";
import { readTerms, TEXT_SCALE, terms } from "../compare/text.js";
import { IntMap } from "../int-map.js";
import { KINDS } from "../kinds.js";
import type { Layout } from "../records/layout.js";
import { lotOf, type Records } from "../records/records.js";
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

function count(
  input: CountInput,
  slots: readonly number[],
  sampleSize: number,
  tally?: Tally,
): { counts: IntMap; counted: number; scale: number } {
  const { records } = input;
  const { cells, stride } = records;
  const limit = lotLimit(input, sampleSize);
  const counts = new IntMap(Math.min(records.count, 1 << 14));
  let counted = 0;
  for (const slot of slots) {
    for (let record = 0, cell = 2 * slot; record < records.count; record++, cell += stride) {
      if ((limit < ALL && lotOf(records, record) >= limit) || cells[cell + 1] === 0) continue;
      counted++;
      if (tally === undefined) counts.add(cells[cell + 1], 1);
      else tally(counts, cell);
    }
  }
  return { counts, counted, scale: (input.total / (records.count || 1)) * (ALL / limit) || 1 };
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
    for (let i = read(bytes, cells[cell], cells[cell + 2]) - 1; i >= 0; i--) {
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
      terms: frequencies(TERM_SAMPLE, (counts, cell) => counts.add(domainHash(bytes, cells[cell], cells[cell + 2]), 1)),
    };
  if (!hasPieces(kind, fragments)) return {};
  const counted = {
    pieces: frequencies(
      PIECE_SAMPLE,
      tallyOf(records, pieces, (...value) => readPieces(...value, fragments && !byWords)),
    ),
  };
  if (KINDS[kind].scale !== TEXT_SCALE) return counted;
  const tallyTerms = tallyOf(records, terms, (...value) => readTerms(...value, byWords ?? false));
  // Each different value counts once, or the name of a large entity would pass for common words.
  const seen = new IntMap(TERM_SAMPLE);
  const { counts, scale } = count(
    input,
    slots,
    TERM_SAMPLE,
    (counts, cell) => seen.add(cells[cell + 1], 1) === 1 && tallyTerms(counts, cell),
  );
  return { ...counted, terms: summarize(counts, seen.size, scale) };
}

/** Counts one vocabulary a part. */
export const countTask = defineTask(
  "count",
  (input: CountInput) =>
    (part): { statistics: Statistics; placeholders: FoundPlaceholder[] } => {
      const vocabulary = input.vocabularies[part];
      const { counts, counted, scale } = count(input, vocabulary.slots, input.sampleSize);
      const found = reviewCommonValues(
        input.records,
        input.layout,
        vocabulary,
        counts,
        lotLimit(input, input.sampleSize),
      );
      const values = summarize(
        counts,
        found.reduce((rest, placeholder) => rest - placeholder.count, counted),
        scale,
      );
      return {
        statistics: part < input.layout.comparisons.length ? { values, ...countParts(input, part) } : { values },
        placeholders: found.map((placeholder) => ({ ...placeholder, count: Math.round(placeholder.count * scale) })),
      };
    },
);
