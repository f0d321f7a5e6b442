import { rmSync } from "node:fs";
import { LIMITS, pastLimit } from "../../core/limits.js";
import { AMBIGUOUS } from "../../tables/columns/number-spellings.js";
import { Spool } from "../spool.js";
import { MARK } from "./faults.js";
import { type Cell, SheetReader } from "./sheet-reader.js";
import type { Sheet, Workbook } from "./workbook.js";

/** Rows are held back until this many have shown the sheet's shape. */
const HELD_ROWS = 200;

const NEEDS_QUOTES = /[",\r\n]/;
const THOUSANDS_OR_FRACTION = new RegExp(AMBIGUOUS["."]);
const DECIMAL_COMMA = /^\D{0,4}\d[\d. ]*,(\d{1,2}|\d{4,})\D{0,4}$/;

/** What the writing of one row must know about all of them. */
class Shape {
  first = Number.POSITIVE_INFINITY;
  last = -1;
  /** Columns that have a number typed as text with a decimal comma. */
  readonly commaColumns = new Set<number>();
  changes = 0;

  widen(cells: readonly Cell[]): void {
    const [first, last] = [cells[0].column, cells[cells.length - 1].column];
    if (first < this.first || last > this.last) this.changes++;
    this.first = Math.min(this.first, first);
    this.last = Math.max(this.last, last);
    for (const { column, text, isNumber } of cells) {
      if (isNumber || !text.includes(",") || this.commaColumns.has(column) || !DECIMAL_COMMA.test(text)) continue;
      this.commaColumns.add(column);
      this.changes++;
    }
  }

  lineOf(cells: readonly Cell[]): string {
    let line = "";
    let column = this.first;
    for (const cell of cells) {
      const { text } = cell;
      for (; column < cell.column; column++) line += ",";
      line += NEEDS_QUOTES.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
      // Beside decimal commas, the number 1.234 would be read as 1234. As 1.2340 it cannot be.
      if (cell.isNumber && this.commaColumns.has(column) && THOUSANDS_OR_FRACTION.test(text)) line += "0";
    }
    return line + ",".repeat(this.last - column);
  }
}

export interface SheetCsv {
  readonly path: string;
  readonly hasFaults: boolean;
}

/**
 * Writes a sheet as CSV, row for row, without the empty columns at either side. If a later row changes the shape
 * that the first ones showed, the sheet is written once more.
 */
export async function writeSheetCsv(
  workbook: Workbook,
  sheet: Sheet,
  scratch: string,
  shape = new Shape(),
): Promise<SheetCsv> {
  const spool = new Spool(scratch);
  const held: [number, readonly Cell[]][] = [];
  let changesAtStart: number | undefined;
  let [lastRow, length, hasFaults] = [0, 0, false];
  const writeHeld = (): void => {
    changesAtStart ??= shape.changes;
    for (const [row, cells] of held.splice(0)) {
      const line = `${"\n".repeat(row - lastRow - 1)}${shape.lineOf(cells)}\n`;
      // Many cells can share one long text, so the sheet can be far larger than its parts.
      length += line.length;
      if (length > LIMITS.workbookBytes.most)
        throw pastLimit("workbookBytes", workbook.archive.file.name, "Save it as CSV.");
      hasFaults ||= line.includes(MARK);
      spool.write(line);
      lastRow = row;
    }
  };
  const reader = new SheetReader(workbook, (row, cells) => {
    shape.widen(cells);
    if (held.push([row, cells]) >= HELD_ROWS) writeHeld();
  });
  await workbook.archive.read(sheet.part, reader);
  writeHeld();
  const path = spool.cut();
  if (shape.changes === changesAtStart) return { path, hasFaults };
  rmSync(path);
  return writeSheetCsv(workbook, sheet, scratch, shape);
}
