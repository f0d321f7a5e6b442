import { createWriteStream } from "node:fs";
import { pipeline } from "node:stream/promises";
import { duckdbDialect } from "../../../engines/duckdb/dialect.js";
import { encodingOf, isUtf8 } from "../decoder.js";
import { firstBytes, isPacked, readBytes } from "../read-bytes.js";
import { readText } from "../read-text.js";
import { type Layout, USUAL_DELIMITERS } from "./layout.js";
import { escapePattern, SPACES } from "./row-parser.js";
import { cellName, csvRelation } from "./scan.js";

const { literal } = duckdbDialect;

/** The line end of a preamble that DuckDB skips correctly: with mixed line ends it silently skips every row. */
function lineEndOf({ preamble, header }: Layout): string | undefined {
  const [lineEnd, ...others] = new Set(preamble.match(/\r\n?|\n/g));
  const quotesAbove = /"[\s\S]*[\r\n]/.test(preamble.trimEnd());
  return others.length === 0 && !quotesAbove && header.length > 1 ? lineEnd : undefined;
}

/** The file as UTF-8 on disk: itself, or a copy at `spare`. */
async function plainPath({ file }: Layout, encoding: string | undefined, spare: string): Promise<string> {
  const packed = await isPacked(file);
  if (!packed && isUtf8(encodingOf(await firstBytes(file.path, 3), encoding))) return file.path;
  await pipeline(readText(file, encoding), createWriteStream(spare));
  return spare;
}

/** Looks for what DuckDB misreads without a word: it drops the quotes of `"a" "b"`, and keeps those of `,  "a"`. */
async function hasTreacherousQuotes(path: string, delimiter: string): Promise<boolean> {
  const ends = `${escapePattern(delimiter)}\\r\\n`;
  const treacherous = new RegExp(`" +"[^${ends}]|[^${ends}]" +"|[${ends}] {2,}"`);
  let seam = "";
  for await (const bytes of readBytes({ path, name: path })) {
    const text = bytes.includes('"') ? bytes.toString("latin1") : "";
    if (text && (treacherous.test(text) || treacherous.test(seam + text.slice(0, 256)))) return true;
    seam = bytes.toString("latin1", Math.max(0, bytes.length - 256));
  }
  return false;
}

/**
 * The file's rows that are not blank, read by DuckDB straight from the file, which is several times as fast as
 * tidying it first. A query of this relation either gives the rows that tidying would, or fails.
 */
export async function directRelation(
  layout: Layout,
  encoding: string | undefined,
  spare: string,
): Promise<string | undefined> {
  const { delimiter, header, names, preamble } = layout;
  const lineEnd = lineEndOf(layout);
  if (!lineEnd || !USUAL_DELIMITERS.includes(delimiter)) return undefined;
  const path = await plainPath(layout, encoding, spare);
  if (await hasTreacherousQuotes(path, delimiter)) return undefined;

  const cells = names.map((_, at) => cellName(at));
  const scan = csvRelation({ path, delimiter, skip: preamble.split(lineEnd).length - 1 }, cells);
  const repeatsHeader = [header.findIndex(Boolean), header.length - 1].map(
    (at) => `contains(${cells[at]}, ${literal(header[at])})`,
  );
  return `${scan} WHERE CASE
    WHEN ${repeatsHeader.join(" AND ")} THEN error('the header may be repeated')
    WHEN c0 BETWEEN '!' AND '~' THEN true
    ELSE regexp_matches(concat(${cells.join(", ")}), '[^${SPACES}]') END`;
}
