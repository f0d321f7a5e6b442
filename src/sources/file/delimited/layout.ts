import { OnefoldError } from "../../../core/errors.js";
import { LIMITS, pastLimit } from "../../../core/limits.js";
import type { SourceSpec } from "../../../core/pipeline/source-schema.js";
import { foldName, uniqueNames } from "../../../core/table.js";
import { quoted } from "../../../core/words.js";
import { declarationsOf } from "../../../tables/columns/declarations.js";
import type { DataFile } from "../format.js";
import { readText } from "../read-text.js";
import { extent, findHeader, looksLikeData } from "./header.js";
import { type ParsedRow, RowParser } from "./row-parser.js";

/** How one delimited file is laid out, as told by its first rows. */
export interface Layout {
  readonly file: DataFile;
  readonly delimiter: string;
  readonly names: readonly string[];
  /** The header's cells as written. None if the file has no header. */
  readonly header: readonly string[];
  /** As the setting counts it. */
  readonly headerRow: number;
  /** The text before the first data row. */
  readonly preamble: string;
  /** The rows above the header that were taken for titles. */
  readonly titles: readonly string[];
  /** The first data rows. */
  readonly sample: readonly (readonly string[])[];
}

/** A file whose first row is data. */
export class NoHeaderError extends OnefoldError {}

/** A comma comes last because it is the likeliest to be part of a value. */
export const USUAL_DELIMITERS = ["\t", ";", "|", ","];

const SAMPLE_ROWS = 100;
const SEPARATOR_LINE = /^"?sep=([^\r\n])"?[,;\t ]*(?:\r\n?|\n)/i;

interface Head {
  readonly text: string;
  readonly complete: boolean;
}

interface Reading {
  readonly delimiter: string;
  readonly rows: readonly ParsedRow[];
  /** The header's position in `rows`, or -1. */
  readonly headerAt: number;
}

async function readHead(file: DataFile, { encoding, headerRow = 0 }: SourceSpec): Promise<Head> {
  let [text, lines] = ["", 0];
  for await (const piece of readText(file, encoding)) {
    if (text.length > LIMITS.rowBytes.most || lines > headerRow + SAMPLE_ROWS) return { text, complete: false };
    text += piece;
    lines += piece.split(/[\r\n]+/, headerRow + SAMPLE_ROWS + 2).length - 1;
  }
  return { text, complete: true };
}

function readWith(delimiter: string, { text, complete }: Head, spec: SourceSpec): Reading {
  const parser = new RowParser(delimiter);
  const rows: ParsedRow[] = [];
  const hint = SEPARATOR_LINE.exec(text);
  if (hint) rows.push({ cells: [], end: hint[0].length });
  for (let wanted = SAMPLE_ROWS + (spec.headerRow ?? 0); wanted > 0; ) {
    const start = rows.at(-1)?.end ?? 0;
    const row = start < text.length && parser.parse(text, start, complete);
    if (!row) break;
    rows.push(row);
    if (extent(row.cells) > 0) wanted--;
  }
  if (spec.headerRow !== undefined) return { delimiter, rows, headerAt: spec.headerRow - 1 };

  const expected = declarationsOf(spec).flatMap(({ from, optional }) => (optional ? [] : [foldName(from)]));
  const declared = (cells: readonly string[]): boolean =>
    expected.length > 0 && expected.every((name) => cells.some((cell) => foldName(cell) === name));
  const cells = rows.map((row) => (row.fault ? [...row.cells, '"'] : row.cells));
  return { delimiter, rows, headerAt: findHeader(cells, declared) };
}

/** How well the rows agree with the header. Zero if the delimiter does not split the header. */
function agreement({ rows, headerAt }: Reading): number {
  const table = rows.slice(Math.max(headerAt, 0));
  const width = table[0]?.cells.length ?? 0;
  if (width < 2 || table[0].fault) return 0;
  const points = ({ cells, fault }: ParsedRow): number => {
    if (fault || cells.length < 2 || extent(cells) > width) return 0;
    return cells.length >= extent(table[0].cells) ? 2 : 1;
  };
  // The width only breaks ties.
  return table.reduce((sum, row) => sum + points(row), 0) + width / (width + 1);
}

function namedDelimiter({ delimiter }: SourceSpec): string | undefined {
  if (delimiter && /["\r\n]/.test(delimiter))
    throw new OnefoldError("usage", "delimiter cannot hold a quote or a line end.");
  return delimiter?.replace(/^(tab|\\t)$/i, "\t");
}

function bestReading(file: DataFile, head: Head, spec: SourceSpec): Reading {
  const given = namedDelimiter(spec) ?? SEPARATOR_LINE.exec(head.text)?.[1];
  if (given) return readWith(given, head, spec);
  const start = head.text.slice(0, 2 ** 16);
  const readings = USUAL_DELIMITERS.filter((each) => start.includes(each)).map((each) => readWith(each, head, spec));
  const expectsTabs = spec.format ? spec.format === "tsv" : /\.(tsv|tab)(\.gz)?$/i.test(file.name);
  const splitting = readings.filter(agreement).sort((a, b) => agreement(b) - agreement(a));
  const tabs = expectsTabs ? splitting.find(({ delimiter }) => delimiter === "\t") : undefined;
  return tabs ?? splitting[0] ?? readWith(expectsTabs ? "\t" : ",", head, spec);
}

function checkHeader(file: DataFile, { rows, headerAt }: Reading, line: string, spec: SourceSpec): void {
  const refuse = (fault: string): never => {
    throw new OnefoldError("data", `${file.name}, line ${headerAt + 1}: ${fault}`);
  };
  const header = rows[headerAt];
  if (header?.fault) refuse(`the header has a quote that is not closed: ${quoted(line)}. Close or remove it.`);
  if (!header || extent(header.cells) === 0) refuse("headerRow names this line, but it holds no column names.");
  if (spec.headerRow !== undefined) return;
  if (/^\s*(<(!doctype|html|\?xml)|\{\s*"|\[\s*\{)/i.test(line)) {
    refuse(`this is not delimited text: ${quoted(line)}. Check the export, or set format.`);
  }
  if (looksLikeData(header.cells, rows[headerAt + 1]?.cells)) {
    const remedy = `Set headerRow: 0 if the file has no header, or headerRow: ${headerAt + 1} if these are the names.`;
    throw new NoHeaderError(
      "data",
      `${file.name}, line ${headerAt + 1}: ${quoted(line)} looks like data and not like column names. ${remedy}`,
    );
  }
}

/** Finds a file's delimiter and header. A file that holds nothing has no layout. */
export async function layoutOf(file: DataFile, spec: SourceSpec): Promise<Layout | undefined> {
  const head = await readHead(file, spec);
  const reading = bestReading(file, head, spec);
  const { delimiter, rows, headerAt } = reading;
  if (!rows.some(({ cells, fault }) => fault || extent(cells) > 0)) {
    if (head.complete) return undefined;
    throw pastLimit("rowBytes", `The first row of ${file.name}`, "Look for a quote that is never closed.");
  }
  const lineAt = (at: number): string => head.text.slice(rows[at - 1]?.end ?? 0, rows[at]?.end).trim();
  if (headerAt >= 0) checkHeader(file, reading, lineAt(headerAt), spec);

  const header = rows[headerAt]?.cells ?? [];
  const sample = rows.slice(headerAt + 1).flatMap(({ cells, fault }) => (fault || extent(cells) === 0 ? [] : [cells]));
  // A blank name at the end is a trailing separator, unless there are values under it.
  const used = Math.max(extent(header), ...sample.map((cells) => extent(cells)));
  const width = headerAt < 0 ? used : Math.min(used, header.length);
  if (width > LIMITS.columns.most) throw pastLimit("columns", file.name, "Check its delimiter and line ends.");
  const guessed = spec.headerRow === undefined ? rows.slice(0, headerAt) : [];
  return {
    file,
    delimiter,
    names: uniqueNames(Array.from({ length: width }, (_, at) => header[at]?.replace(/\s*[\r\n]\s*|\0/g, " ") ?? "")),
    header: header.slice(0, extent(header)),
    headerRow: headerAt + 1,
    preamble: head.text.slice(0, rows[headerAt]?.end ?? SEPARATOR_LINE.exec(head.text)?.[0].length ?? 0),
    titles: guessed.flatMap(({ cells, fault }, at) =>
      fault || extent(cells) > 0 ? [lineAt(at).replace(/[\s,;|]+$/, "")] : [],
    ),
    sample,
  };
}
