import { OnefoldError } from "./errors.js";
import { formatCount } from "./words.js";

const MIB = 2 ** 20;

/** What a source may hold. Each is set well above real data, and docs/sources.md states them all. */
export const LIMITS = {
  /** One row of a delimited file or one JSON record, and so any cell of it. */
  rowBytes: { most: 32 * MIB, of: "a row" },
  columns: { most: 16_384, of: "the number of columns" },
  jsonDepth: { most: 100, of: "JSON nesting" },
  /** One reply of an API, after any decompression. */
  pageBytes: { most: 256 * MIB, of: "a page" },
  /** Each part of a workbook, unpacked, and the text of its sheet. */
  workbookBytes: { most: 2048 * MIB, of: "an unpacked workbook" },
  /** One cell of a workbook, as stored. Excel itself stops at 32,767 characters. */
  sheetCellBytes: { most: MIB, of: "a workbook's cell" },
  /** A gzipped file unpacks to at most this, or to `GZIP_RATIO` times its own size if that is more. */
  unpackedBytes: { most: 1024 * MIB, of: "an unpacked file" },
} as const;

export const GZIP_RATIO = 200;

export type Limit = keyof typeof LIMITS;

/** The refusal of input that is past a limit. `place` names the file, line or page. */
export function pastLimit(
  limit: Limit,
  place: string,
  remedy: string,
  most: number = LIMITS[limit].most,
): OnefoldError {
  const amount = limit.endsWith("Bytes") ? `${formatCount(Math.round(most / MIB))} MiB` : formatCount(most);
  return new OnefoldError("data", `${place} is past the limit for ${LIMITS[limit].of}, which is ${amount}. ${remedy}`);
}
