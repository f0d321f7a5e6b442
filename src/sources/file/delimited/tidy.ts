import { LIMITS, pastLimit } from "../../../core/limits.js";
import { foldName } from "../../../core/table.js";
import { formatCount, quoted } from "../../../core/words.js";
import { readText } from "../read-text.js";
import { CsvFile } from "./csv-file.js";
import { extent } from "./header.js";
import { type Layout, USUAL_DELIMITERS } from "./layout.js";
import { escapePattern, type ParsedRow, RowParser, SPACES } from "./row-parser.js";
import { MOST_TRIMMED_COLUMNS } from "./scan.js";

const FLUSH_LENGTH = 2 ** 20;

/** How far the reading of one file has come. */
interface Progress {
  readonly layout: Layout;
  readonly fileIndex: number;
  readonly parser: RowParser;
  /** Matches a row that can be copied as it is. */
  readonly regularRow?: RegExp;
  /** For each of the table's columns, its position in this file, or -1. */
  readonly positions: readonly number[];
  row: number;
  line: number;
}

function regularRowPattern({ delimiter, names, header }: Layout): RegExp {
  const separator = escapePattern(delimiter);
  const cell = `(?:"[^"\\r\\n]*"|[^"\\r\\n${separator}]*)`;
  const isBlank = `[\\s"\\x1a${separator}]*?[\\r\\n]`;
  const mayBeHeader = `[\\s"\\ufeff${separator}]*?${escapePattern(header.find(Boolean)?.split('"')[0] ?? "\n")}[ \\t\\xa0"]*["\\r\\n${separator}]`;
  return new RegExp(
    `(?!${isBlank}|${mayBeHeader})${cell}(?:${separator}${cell}){${names.length - 1}}(?=\\r\\n|\\n|\\r[^\\n])`,
    "y",
  );
}

const lineCount = (text: string): number => text.match(/\r\n?|\n/g)?.length ?? 0;

/**
 * Rewrites files as one regular CSV for DuckDB. Blank rows and repeats
 * of the header go, short rows are filled up, and unreadable rows go to a second file with `reason` and `raw`.
 */
export class Tidier {
  readonly kept: CsvFile;
  readonly rejected: CsvFile;
  /** Where the first rows with too few cells are, and how many there are. */
  readonly short = { places: [] as string[], count: 0 };
  /** What is left to trim from the cells: rows that are copied as they are keep their spaces. */
  readonly spaces: string;
  readonly #names: readonly string[];
  #files = 0;

  constructor(path: string, names: readonly string[], delimiter: string) {
    this.kept = new CsvFile(path, USUAL_DELIMITERS.includes(delimiter) ? delimiter : ",");
    this.rejected = new CsvFile(`${path}.rejects`, ",");
    this.spaces = names.length > MOST_TRIMMED_COLUMNS ? "" : SPACES;
    this.#names = names;
  }

  async add(layout: Layout, encoding: string | undefined, signal: AbortSignal): Promise<void> {
    const own = new Map(layout.names.map((name, at) => [foldName(name), at]));
    const positions = this.#names.map((name) => own.get(foldName(name)) ?? -1);
    const copiable =
      layout.delimiter === this.kept.delimiter && this.spaces !== "" && positions.every((from, to) => from === to);
    const progress: Progress = {
      layout,
      fileIndex: this.#files++,
      parser: new RowParser(layout.delimiter),
      regularRow: copiable ? regularRowPattern(layout) : undefined,
      positions,
      row: 0,
      line: lineCount(layout.preamble) + 1,
    };
    let toSkip = layout.preamble.length;
    let rest = "";
    for await (const piece of readText(layout.file, encoding)) {
      signal.throwIfAborted();
      rest = this.#addRows(rest + piece.slice(toSkip), false, progress);
      toSkip = Math.max(0, toSkip - piece.length);
      if (rest.length > LIMITS.rowBytes.most) {
        throw pastLimit("rowBytes", placeOf(progress), "Look there for a quote that is never closed.");
      }
      await this.kept.flush(FLUSH_LENGTH);
      await this.rejected.flush(FLUSH_LENGTH);
    }
    // Old programs end a file with Ctrl-Z.
    this.#addRows(rest.endsWith("\x1a") ? rest.slice(0, -1) : rest, true, progress);
  }

  /** Adds the whole rows of `text`, and returns what is left of it. */
  #addRows(text: string, complete: boolean, progress: Progress): string {
    const { regularRow, parser, fileIndex } = progress;
    let at = 0;
    while (at < text.length) {
      if (regularRow) regularRow.lastIndex = at;
      if (regularRow?.test(text)) {
        const end = regularRow.lastIndex;
        this.kept.add(fileIndex, ++progress.row, text.slice(at, end));
        progress.line++;
        at = end + (text.startsWith("\r\n", end) ? 2 : 1);
        continue;
      }
      const row = parser.parse(text, at, complete);
      if (!row) break;
      const written = text.slice(at, row.end);
      this.#addRow(row, written, progress);
      progress.line += lineCount(written);
      at = row.end;
    }
    return text.slice(at);
  }

  #addRow({ cells, fault }: ParsedRow, written: string, progress: Progress): void {
    const { layout, fileIndex, positions } = progress;
    const width = extent(cells);
    if (!fault && (width === 0 || repeatsHeader(cells, layout))) return;
    progress.row++;
    if (fault || width > layout.names.length) {
      const line = written.replace(/[\r\n]+$/, "");
      const cause = fault
        ? `has a quote that is not closed where its cell ends: ${quoted(line)}. Close it, and double any quote inside a value`
        : `has ${width} cells for ${layout.names.length} columns: ${quoted(line)}. Put quotes around a value that holds ${JSON.stringify(layout.delimiter)}`;
      const raw = fault
        ? { line }
        : Object.fromEntries(cells.map((cell, at) => [layout.names[at] ?? `column_${at + 1}`, cell]));
      const reason = `line ${formatCount(progress.line)} ${cause}`;
      this.rejected.add(fileIndex, progress.row, this.rejected.lineOf([reason, JSON.stringify(raw)]));
      return;
    }
    if (cells.length < layout.names.length && this.short.count++ < 5) this.short.places.push(placeOf(progress));
    this.kept.add(fileIndex, progress.row, this.kept.lineOf(positions.map((from) => cells[from] ?? "")));
  }
}

function placeOf({ layout, line }: Progress): string {
  return `${layout.file.name}, line ${formatCount(line)}`;
}

/** Exports that were joined end to end repeat their header, with its byte order mark. */
function repeatsHeader(cells: readonly string[], { header }: Layout): boolean {
  const isName = (name: string, at: number): boolean => cells[at]?.replace(/^\ufeff"?(.*?)"?$/, "$1") === name;
  return header.length > 1 && extent(cells) === header.length && header.every(isName);
}
