import { appendFile } from "node:fs/promises";
import { escapePattern } from "./row-parser.js";
import type { Scan } from "./scan.js";

/** Regular CSV that grows on disk. Each row starts with its file's index and its `_row`. */
export class CsvFile {
  readonly path: string;
  readonly delimiter: string;
  readonly #needsQuotes: RegExp;
  /** The first line only shows DuckDB the line end. */
  #pending = "rows\n";
  #longest = 0;
  rows = 0;

  constructor(path: string, delimiter: string) {
    this.path = path;
    this.delimiter = delimiter;
    this.#needsQuotes = new RegExp(`["\\r\\n${escapePattern(delimiter)}]`);
  }

  lineOf(cells: readonly string[]): string {
    return cells
      .map((cell) => (this.#needsQuotes.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell))
      .join(this.delimiter);
  }

  add(fileIndex: number, row: number, line: string): void {
    this.#pending += `${fileIndex}${this.delimiter}${row}${this.delimiter}${line}\n`;
    if (line.length > this.#longest) this.#longest = line.length;
    this.rows++;
  }

  async flush(atLeast: number): Promise<void> {
    if (this.#pending.length < atLeast) return;
    await appendFile(this.path, this.#pending);
    this.#pending = "";
  }

  async finish(): Promise<Scan> {
    await this.flush(0);
    // A character of a string takes at most three bytes.
    return { path: this.path, delimiter: this.delimiter, skip: 1, longestRow: this.#longest * 3 };
  }
}
