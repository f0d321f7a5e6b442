import { LIMITS } from "../../core/limits.js";
import { Field, Kind } from "./field.js";
import { CLOSE_OBJECT, Excess, OPEN_OBJECT, QUOTE } from "./syntax.js";
import { Tokens } from "./tokens.js";

/** Objects and bad lines make fields that are not columns, so fields have more room than columns do. */
const MOST_FIELDS = 4 * LIMITS.columns.most;

/** One value of the last record: a range of the scanner's bytes. Cells are reused from record to record. */
export interface Cell {
  field: Field;
  kind: number;
  start: number;
  end: number;
}

/** Flattens one object at a time into cells, and learns the fields of all of them. */
export class RecordScanner extends Tokens {
  readonly root = new Field();
  readonly cells: Cell[] = [];
  cellCount = 0;
  #fieldCount = 0;

  /** Reads the object at `at` into `cells`. */
  record(at: number): number {
    this.cellCount = 0;
    return this.#object(at, this.root);
  }

  /** Reads any value as a record with one key. */
  loneValue(at: number, key: string): number {
    this.cellCount = 0;
    return this.#member(at, this.root.children.get(key) ?? this.root.addChild(key, encodeKey(key)));
  }

  #object(from: number, parent: Field): number {
    if (parent.depth >= LIMITS.jsonDepth.most) throw new Excess("jsonDepth");
    const { bytes } = this;
    let previous: Field | undefined;
    let at = this.space(from + 1);
    while (bytes[at] !== CLOSE_OBJECT) {
      if (previous) at = this.comma(at, CLOSE_OBJECT);
      let field = previous ? previous.nextSibling : parent.firstChild;
      if (field && this.#spells(at, field.spelling)) at += field.spelling.length + 2;
      else {
        const end = this.key(at);
        field = this.#child(parent, at, end);
        if (previous) previous.nextSibling = field;
        else parent.firstChild = field;
        at = end;
      }
      at = this.space(this.#member(this.colon(at), field));
      previous = field;
    }
    if (!previous && parent !== this.root) this.#addCell(parent, Kind.null, at, at);
    return at + 1;
  }

  #member(at: number, field: Field): number {
    if (this.bytes[at] === OPEN_OBJECT) return this.#object(at, field);
    const end = this.value(at, field.depth);
    this.#addCell(field, this.kind, at, end);
    return end;
  }

  #spells(at: number, spelling: Uint8Array): boolean {
    const { bytes } = this;
    if (bytes[at] !== QUOTE) return false;
    for (let letter = 0; letter < spelling.length; letter++) {
      if (bytes[at + 1 + letter] !== spelling[letter]) return false;
    }
    return bytes[at + 1 + spelling.length] === QUOTE;
  }

  #child(parent: Field, start: number, end: number): Field {
    const { bytes } = this;
    const key: string =
      this.kind === Kind.string
        ? bytes.toString("utf8", start + 1, end - 1)
        : JSON.parse(bytes.toString("utf8", start, end));
    const known = parent.children.get(key);
    if (known) return known;
    if (++this.#fieldCount > MOST_FIELDS) throw new Excess("columns");
    return parent.addChild(key, new Uint8Array(bytes.subarray(start + 1, end - 1)));
  }

  #addCell(field: Field, kind: number, start: number, end: number): void {
    if (this.cellCount === this.cells.length) {
      if (this.cellCount === MOST_FIELDS) throw new Excess("columns");
      this.cells.push({ field, kind, start, end });
    }
    const cell = this.cells[this.cellCount++];
    cell.field = field;
    cell.kind = kind;
    cell.start = start;
    cell.end = end;
  }
}

function encodeKey(key: string): Uint8Array {
  return new TextEncoder().encode(JSON.stringify(key).slice(1, -1));
}
