import { LIMITS } from "../../core/limits.js";
import type { Json } from "../../core/summary.js";
import { foldName } from "../../core/table.js";
import { Spool } from "../spool.js";
import { Field, Kind } from "./field.js";
import { measureNumber } from "./number-shape.js";
import { type Cell, RecordScanner } from "./record-scanner.js";
import { BACKSLASH, Excess, LINE_FEED, QUOTE, SPACE, TAB, ZERO } from "./syntax.js";

/** Room on a line for its part, its row and its end. */
const POSITION_BYTES = 40;

/** Below this length a loop copies faster than a call to `Buffer.copy`. */
const SHORT_CELL = 64;

/** Fields whose names are the same but for case, or once flattened. They are one column unless a record has two. */
export interface Namesakes {
  record: number;
  clash: boolean;
  /** The parts in which one of them appears, rising. */
  readonly parts: number[];
}

/**
 * Collects records on disk, one line each: part, row, then each field's JSON token, separated by tabs. A token never
 * holds a tab or a line end, so nothing is quoted; and a line stops at its last value, so fields can be added late.
 */
export class RecordStage {
  readonly scanner = new RecordScanner();
  readonly lines: Spool;
  readonly rejectLines: Spool;
  /** By slot. */
  readonly namesakes: Namesakes[] = [];
  /** What the records are being taken from: a file's position in its list, or a parent row. */
  part = 0;
  /** Records met in this part, good and bad. */
  row = 0;
  rows = 0;
  rejected = 0;
  longestLine = 0;
  readonly #byName = new Map<string, Namesakes>();
  readonly #cellOfSlot: (Cell | undefined)[] = [];
  readonly #tracksParts: boolean;

  constructor(scratch: string, { tracksParts = false } = {}) {
    this.lines = new Spool(scratch);
    this.rejectLines = new Spool(scratch);
    this.#tracksParts = tracksParts;
  }

  startPart(part: number): void {
    this.part = part;
    this.row = 0;
  }

  /** Adds the record that the scanner has just read, which was `size` bytes long. */
  accept(size: number): void {
    if (size > LIMITS.rowBytes.most) throw new Excess("rowBytes");
    const { cells, cellCount } = this.scanner;
    let slots = 0;
    for (let at = 0; at < cellCount; at++) slots = Math.max(slots, this.#place(cells[at]) + 1);
    this.#writeLine(slots, size);
    this.rows++;
  }

  reject(reason: string, raw: Json): void {
    const line = `${this.part}\t${++this.row}\t${JSON.stringify(reason)}\t${JSON.stringify(raw)}\n`;
    this.rejectLines.write(line);
    this.longestLine = Math.max(this.longestLine, Buffer.byteLength(line));
    this.rejected++;
  }

  /** Notes what the cell holds, and returns its slot, or -1 if there is nothing to write. */
  #place(cell: Cell): number {
    const record = this.rows;
    let { field } = cell;
    while (field.record === record) field = field.repeat ??= new Field(field.name, field.depth);
    field.record = record;
    if (field.slot < 0) this.#addSlot(field);
    const namesakes = this.namesakes[field.slot];
    if (this.#tracksParts && namesakes.parts.at(-1) !== this.part) namesakes.parts.push(this.part);
    if (cell.kind === Kind.null) return -1;

    if (namesakes.record === record) namesakes.clash = true;
    namesakes.record = record;
    field.kinds |= cell.kind;
    if (cell.kind === Kind.number) measureNumber(field, this.scanner.bytes, cell.start, cell.end);
    this.#cellOfSlot[field.slot] = cell;
    return field.slot;
  }

  #addSlot(field: Field): void {
    if (this.namesakes.length === LIMITS.columns.most) throw new Excess("columns");
    const name = foldName(field.name);
    const namesakes = this.#byName.get(name) ?? { record: -1, clash: false, parts: [] };
    this.#byName.set(name, namesakes);
    field.slot = this.namesakes.push(namesakes) - 1;
    this.#cellOfSlot.push(undefined);
  }

  #writeLine(slots: number, size: number): void {
    const { lines } = this;
    lines.reserve(size + slots + POSITION_BYTES);
    const source = this.scanner.bytes;
    const target = lines.bytes;
    let at = writeCount(this.part, target, lines.used);
    target[at++] = TAB;
    at = writeCount(++this.row, target, at);
    for (let slot = 0; slot < slots; slot++) {
      target[at++] = TAB;
      const cell = this.#cellOfSlot[slot];
      if (!cell) continue;
      this.#cellOfSlot[slot] = undefined;
      const { start, end } = cell;
      if (cell.kind === Kind.array) at = copyWithoutSpace(source, start, end, target, at);
      else if (end - start > SHORT_CELL) at += source.copy(target, at, start, end);
      else for (let from = start; from < end; from++) target[at++] = source[from];
    }
    target[at++] = LINE_FEED;
    this.longestLine = Math.max(this.longestLine, at - lines.used);
    lines.used = at;
  }
}

function writeCount(count: number, target: Buffer, start: number): number {
  let end = start + 1;
  for (let bound = 10; bound <= count; bound *= 10) end++;
  let rest = count;
  for (let at = end - 1; at >= start; at--) {
    const tens = Math.floor(rest / 10);
    target[at] = ZERO + rest - 10 * tens;
    rest = tens;
  }
  return end;
}

function copyWithoutSpace(source: Buffer, start: number, end: number, target: Buffer, to: number): number {
  let at = to;
  let inString = false;
  for (let from = start; from < end; from++) {
    const byte = source[from];
    if (inString || byte > SPACE) target[at++] = byte;
    if (byte === BACKSLASH) target[at++] = source[++from];
    else if (byte === QUOTE) inString = !inString;
  }
  return at;
}
