/**
 * What a resolve step keeps in a run's folder. A record is known throughout by its position among the step's
 * records, from 0, which is also its index in the look-up index. Files in order of position are read a row group at a
 * time, so a filter on `_record` or `left` is as good as an index. A public table with no rows has no file.
 *
 * | File | Order | Holds |
 * |---|---|---|
 * | `STEP.parquet` | first record | The golden table, after the step's own `where`, `select` and so on |
 * | `STEP.members.parquet` | position | The public columns and `_record` |
 * | `STEP.records.parquet` | position | `entity_id`, the values, `_source`, `_file`, `_row` and `_record` |
 * | `STEP.review.parquet` | most valuable first | The public columns, `_left_record`, `_right_record`, `_left_entity`, `_right_entity` |
 * | `STEP.changes.parquet`, `STEP.history.parquet` | `sequence` | The public columns |
 * | `STEP-links.parquet` | `left` | `left`, `right`, `matched_by`, `score`: a spanning tree of each entity |
 * | `STEP-winners.parquet` | none | Provenance, one row for each entity of several records; see `winnerColumn` |
 * | `STEP-resolution.json`, `STEP-model.json`, `STEP-index.bin` | | See `readResolution`, `readModel`, `readIndex` |
 * | `STEP-ids.json`, `STEP-entities.parquet` | | What the next run needs; see kept-ids.ts |
 *
 * `STEP.provenance` has a row for every golden value, so only its first rows are kept.
 * The history is also the id map. An id that is in no member's row was last mentioned either as the `previous_id` of a
 * `merged` row, and then leads to that row's `entity_id` (which may have merged again), or in a `retired` row.
 */
import { closeSync, existsSync, openSync, readFileSync, readSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { OnefoldError } from "../core/errors.js";
import type { Field } from "../core/field-kinds.js";
import type { Column } from "../core/table.js";
import type { LookupIndex, Model, Placeholder } from "../matching/index.js";
import { nodeFilePath } from "./run-folder.js";

/** The lineage column of `members` and `records` that holds a record's position. */
export const POSITION = "_record";

/** What `rule` says of a value that a steward pinned. */
export const PIN_RULE = "pin";

/**
 * Raise it when a stored model or index would be misread: after a change to their layout, or to how values are
 * normalised, hashed, blocked or compared. Older runs then keep their ids and tables, and score nothing more.
 */
export const MODEL_FORMAT = 1;

export interface ResolvedSource {
  /** As in record names. Its place in the list is its source index in the model, and its precedence in a tie. */
  readonly name: string;
  /** Without a key its records are named by content, and cannot be the subject of a decision. */
  readonly keyed: boolean;
  readonly records: number;
}

export interface GoldenColumn extends Column {
  /** The survivorship rule's name, such as `mostCommon` or `latest`. */
  readonly rule: string;
  /** The column that `latest` orders by, or the sources that `prefer` lists. */
  readonly by?: readonly string[];
  /** Columns that come from one record, as the parts of a name do. It includes this one. */
  readonly together?: readonly string[];
}

export interface KeptResolution {
  readonly sources: readonly ResolvedSource[];
  readonly fields: readonly Field[];
  /** The value columns of `records`, which are also those of a golden record. */
  readonly columns: readonly GoldenColumn[];
  /** Input columns that go by another name in `records`, such as `{ surname: "last_name" }`. */
  readonly aliases: Readonly<Record<string, string>>;
  /** The revision of the decisions that the run obeyed. */
  readonly revision: number;
  /** The pins whose records were there, oldest first. */
  readonly pins: readonly { readonly number: number; readonly column: string; readonly record: number }[];
  readonly placeholders: readonly Placeholder[];
  /** Counts of scored pairs in 50 equal bins from 0 to 1. */
  readonly histogram: readonly number[];
  readonly comparedPairs: number;
  readonly thresholds: { readonly mergeAt: number; readonly reviewAt: number };
}

export const linksPath = (folder: string, step: string): string => nodeFilePath(folder, step, "links.parquet");
export const winnersPath = (folder: string, step: string): string => nodeFilePath(folder, step, "winners.parquet");
const resolutionPath = (folder: string, step: string): string => nodeFilePath(folder, step, "resolution.json");
const modelPath = (folder: string, step: string): string => nodeFilePath(folder, step, "model.json");
const indexPath = (folder: string, step: string): string => nodeFilePath(folder, step, "index.bin");

/** The column of the winners file for the golden column at this place. It holds a position, or a JSON array of them. */
export const winnerColumn = (place: number): string => `__winner_${place}`;

export function readResolution(folder: string, step: string): KeptResolution {
  return JSON.parse(readFileSync(resolutionPath(folder, step), "utf8"));
}

export function readModel(folder: string, step: string): Model {
  const { format, model } = JSON.parse(readFileSync(modelPath(folder, step), "utf8"));
  if (format === MODEL_FORMAT) return model;
  throw new OnefoldError(
    "usage",
    `The model of ${step} was stored by another version of Onefold, which scored differently. Run the pipeline again; ids and decisions carry over.`,
  );
}

const WORD_BYTES = 8;
const padded = (length: number): number => Math.ceil(length / WORD_BYTES) * WORD_BYTES;

/** The file is the length of a JSON table of contents, that table, and each part, all starting on a whole word. */
function indexPieces(index: LookupIndex): Uint8Array[] {
  const contents = Buffer.from(JSON.stringify(Object.entries(index).map(([name, part]) => [name, part.length])));
  const header = Buffer.alloc(WORD_BYTES);
  header.writeUInt32LE(contents.length);
  const padding = ({ length }: Uint8Array): Uint8Array => new Uint8Array(padded(length) - length);
  return [header, contents, ...Object.values(index)].flatMap((piece) => [piece, padding(piece)]);
}

/** Nothing, where the run's engine built no index. */
export function readIndex(folder: string, step: string): LookupIndex | undefined {
  const path = indexPath(folder, step);
  if (!existsSync(path)) return undefined;
  const file = openSync(path, "r");
  // Part by part, because one read stops at 2 GB.
  const next = (length: number): Buffer => {
    const piece = Buffer.allocUnsafeSlow(padded(length));
    for (let filled = 0; filled < piece.length; ) {
      const read = readSync(file, piece, filled, Math.min(piece.length - filled, 2 ** 30), null);
      if (read === 0) throw new OnefoldError("io", `${path} is cut short. Run again with --full-refresh.`);
      filled += read;
    }
    return piece.subarray(0, length);
  };
  try {
    const contents: [string, number][] = JSON.parse(next(next(WORD_BYTES).readUInt32LE()).toString());
    return Object.fromEntries(contents.map(([name, bytes]) => [name, next(bytes)]));
  } finally {
    closeSync(file);
  }
}

export async function writeResolution(
  folder: string,
  step: string,
  { resolution, model, index }: { resolution: KeptResolution; model: Model; index?: LookupIndex },
): Promise<void> {
  await Promise.all([
    writeFile(resolutionPath(folder, step), JSON.stringify(resolution)),
    writeFile(modelPath(folder, step), JSON.stringify({ format: MODEL_FORMAT, model })),
    index && writeFile(indexPath(folder, step), indexPieces(index)),
  ]);
}
