import { columnLetters, SHEET_COLUMNS, SHEET_ROWS } from "../../core/spreadsheet.js";
import { GENERAL } from "./cell-style.js";
import { hasLostDigits, numericText } from "./cell-text.js";
import { type Fault, faulty } from "./faults.js";
import { RichText } from "./rich-text.js";
import type { Workbook } from "./workbook.js";
import { type Attributes, withoutEscapes, type XmlReader } from "./xml.js";

export interface Cell {
  /** From 0. */
  readonly column: number;
  readonly text: string;
  readonly isNumber: boolean;
}

/** Takes a row that holds anything: its number, from 1, and its filled cells. */
export type RowListener = (row: number, cells: readonly Cell[]) => void;

function columnOf(reference: string): number {
  let column = 0;
  for (let at = 0; reference.charCodeAt(at) >= 65; at++) column = column * 26 + (reference.charCodeAt(at) & 31);
  return column - 1;
}

/** Turns a worksheet's XML into rows of text. Rows and cells may leave out their position, and then follow the last. */
export class SheetReader implements XmlReader {
  readonly #inline = new RichText();
  #cells: Cell[] = [];
  #row = 0;
  #column = -1;
  #attributes: Attributes = {};
  #value = "";
  #inValue = false;
  #inData = false;
  #hasFormula = false;

  constructor(
    private readonly workbook: Workbook,
    private readonly onRow: RowListener,
  ) {}

  open(name: string, attributes: () => Attributes): void {
    if (!this.#inData) this.#inData = name === "sheetData";
    else if (name === "c") this.#openCell(attributes());
    else if (name === "v") this.#inValue = true;
    else if (name === "f") this.#hasFormula = true;
    else if (name === "row") this.#openRow(attributes());
    else this.#inline.open(name);
  }

  text(text: string): void {
    if (this.#inValue) this.#value += text;
    else this.#inline.text(text);
  }

  close(name: string): void {
    if (!this.#inData) return;
    if (name === "v") this.#inValue = false;
    else if (name === "c") this.#closeCell();
    else if (name === "row" && this.#cells.length > 0) this.onRow(this.#row, this.#cells);
    else if (name === "sheetData") this.#inData = false;
    else this.#inline.close(name);
  }

  #openRow({ r }: Attributes): void {
    const row = r === undefined ? this.#row + 1 : Number(r);
    if (!(row > this.#row && row <= SHEET_ROWS)) throw new Error(`row ${row} is out of order, or past the last row`);
    this.#row = row;
    this.#column = -1;
    this.#cells = [];
  }

  #openCell(attributes: Attributes): void {
    const column = attributes.r === undefined ? this.#column + 1 : columnOf(attributes.r);
    if (column <= this.#column || column >= SHEET_COLUMNS) {
      throw new Error(`a cell of row ${this.#row} is out of order, or past the last column`);
    }
    this.#column = column;
    this.#attributes = attributes;
    this.#value = "";
    this.#hasFormula = false;
  }

  #closeCell(): void {
    const { t: type = "n" } = this.#attributes;
    const text = this.#textOf(type);
    if (text.trim() !== "") this.#cells.push({ column: this.#column, text, isNumber: type === "n" });
  }

  #textOf(type: string): string {
    if (type === "str") return withoutEscapes(this.#value);
    if (type === "inlineStr") return this.#inline.take() || withoutEscapes(this.#value);
    const value = this.#value.trim();
    if (value === "") return this.#hasFormula ? this.#faulty("=", "uncalculated") : "";
    if (type === "s") return this.#sharedString(Number(value));
    if (type === "b") return String(value === "1" || value === "true");
    if (type === "e") return this.#faulty(value, "error");
    const style = this.workbook.styles[Number(this.#attributes.s ?? 0)] ?? GENERAL;
    if (type === "d") return style.kind === "date" ? value.replace(/T00:00:00(\.0+)?Z?$/, "") : value.replace(/Z$/, "");
    const text = numericText(value, style, this.workbook.from1904);
    return hasLostDigits(value) ? this.#faulty(text, "lostDigits") : text;
  }

  #sharedString(position: number): string {
    const text = this.workbook.strings[position];
    if (text === undefined) throw new Error(`row ${this.#row} refers to text that it lacks`);
    return text;
  }

  #faulty(text: string, fault: Fault): string {
    return faulty(text, fault, `${columnLetters(this.#column)}${this.#row}`);
  }
}
