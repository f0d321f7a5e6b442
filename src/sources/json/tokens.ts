import { LIMITS } from "../../core/limits.js";
import { Kind } from "./field.js";
import {
  BACKSLASH,
  CLOSE_ARRAY,
  CLOSE_OBJECT,
  COLON,
  COMMA,
  Excess,
  isExponentMark,
  LINE_FEED,
  Malformed,
  MINUS,
  NINE,
  OPEN_ARRAY,
  OPEN_OBJECT,
  PLUS,
  POINT,
  QUOTE,
  RETURN,
  SPACE,
  TAB,
  ZERO,
} from "./syntax.js";

const TRUE = Buffer.from("true");
const FALSE = Buffer.from("false");
const NULL = Buffer.from("null");
const SHORT_ESCAPES = new Set(Buffer.from('"\\/bfnrt'));
const UNICODE_ESCAPE = 0x75;
const HEX_DIGITS = Int8Array.from({ length: 256 }, (_, byte) =>
  "0123456789abcdef".indexOf(String.fromCharCode(byte).toLowerCase()),
);

/**
 * Checks JSON (RFC 8259) in UTF-8 and finds where its values end, without building them: `JSON.parse` and DuckDB both
 * round long numbers. Each method takes the position of a token and returns the position after it. The bytes must be
 * followed by a zero, at which every method stops.
 */
export class Tokens {
  bytes: Buffer = Buffer.alloc(1);
  /** In JSON Lines a line's end is not white space. */
  byLine = false;
  /** The line of the last token. */
  line = 1;
  /** The kind of the last value. */
  kind: number = Kind.null;

  /** Makes `text` all that there is to scan, and returns its length in bytes. */
  load(text: string): number {
    if (3 * text.length >= this.bytes.length) this.bytes = Buffer.allocUnsafe(6 * text.length + 1);
    const size = this.bytes.write(text);
    this.bytes[size] = 0;
    return size;
  }

  space(from: number): number {
    const { bytes } = this;
    if (bytes[from] > SPACE) return from;
    for (let at = from; ; at++) {
      const byte = bytes[at];
      if (byte === SPACE || byte === TAB) continue;
      if (this.byLine || (byte !== LINE_FEED && byte !== RETURN)) return at;
      if (byte === LINE_FEED) this.line++;
    }
  }

  value(at: number, depth: number): number {
    const first = this.bytes[at];
    if (first === QUOTE) return this.string(at);
    if ((first >= ZERO && first <= NINE) || first === MINUS) return this.#number(at);
    if (first === OPEN_ARRAY || first === OPEN_OBJECT) return this.#container(at, depth + 1);
    if (first === NULL[0]) return this.#word(at, NULL, Kind.null);
    return this.#word(at, first === TRUE[0] ? TRUE : FALSE, Kind.boolean);
  }

  string(from: number): number {
    const { bytes } = this;
    this.kind = Kind.string;
    for (let at = from + 1; ; ) {
      const byte = bytes[at++];
      if (byte === QUOTE) return at;
      if (byte === BACKSLASH) at = this.#escape(at);
      else if (byte < SPACE) throw new Malformed(at - 1, "a closing quote, or an escape such as \\n or \\t");
    }
  }

  key(at: number): number {
    if (this.bytes[at] !== QUOTE) throw new Malformed(at, "a key in double quotes");
    return this.string(at);
  }

  /** Passes the colon after a key, and the space around it. */
  colon(from: number): number {
    const at = this.space(from);
    if (this.bytes[at] !== COLON) throw new Malformed(at, "a colon");
    return this.space(at + 1);
  }

  /** Passes the comma before another member of what `closer` ends, and the space after it. */
  comma(at: number, closer: number): number {
    if (this.bytes[at] !== COMMA) throw new Malformed(at, `a comma or ${String.fromCharCode(closer)}`);
    return this.space(at + 1);
  }

  #container(from: number, depth: number): number {
    if (depth > LIMITS.jsonDepth.most) throw new Excess("jsonDepth");
    const { bytes } = this;
    const closer = bytes[from] === OPEN_ARRAY ? CLOSE_ARRAY : CLOSE_OBJECT;
    let at = this.space(from + 1);
    for (let isFirst = true; bytes[at] !== closer; isFirst = false) {
      if (!isFirst) at = this.comma(at, closer);
      if (closer === CLOSE_OBJECT) at = this.colon(this.key(at));
      at = this.space(this.value(at, depth));
    }
    this.kind = Kind.array;
    return at + 1;
  }

  #number(from: number): number {
    const { bytes } = this;
    let at = bytes[from] === MINUS ? from + 1 : from;
    at = bytes[at] === ZERO ? at + 1 : this.#digits(at);
    if (bytes[at] === POINT) at = this.#digits(at + 1);
    if (isExponentMark(bytes[at]))
      at = this.#digits(bytes[at + 1] === PLUS || bytes[at + 1] === MINUS ? at + 2 : at + 1);
    this.kind = Kind.number;
    return at;
  }

  #digits(from: number): number {
    const { bytes } = this;
    let at = from;
    while (bytes[at] >= ZERO && bytes[at] <= NINE) at++;
    if (at === from) throw new Malformed(at, "a digit");
    return at;
  }

  #word(at: number, word: Buffer, kind: number): number {
    for (let letter = 0; letter < word.length; letter++) {
      if (this.bytes[at + letter] !== word[letter]) throw new Malformed(at + letter, "a value");
    }
    this.kind = kind;
    return at + word.length;
  }

  /** `at` follows a backslash. Half of a surrogate pair is refused, as UTF-8 cannot hold it. */
  #escape(at: number): number {
    this.kind = Kind.escapedString;
    if (SHORT_ESCAPES.has(this.bytes[at])) return at + 1;
    const half = this.#codeUnit(at) >> 10;
    if (half !== 0x36 && half !== 0x37) return at + 5;
    if (half === 0x36 && this.bytes[at + 5] === BACKSLASH && this.#codeUnit(at + 6) >> 10 === 0x37) return at + 11;
    throw new Malformed(at + 5, "both halves of a surrogate pair");
  }

  #codeUnit(from: number): number {
    if (this.bytes[from] !== UNICODE_ESCAPE) throw new Malformed(from, "an escape such as \\\\ or \\n");
    let unit = 0;
    for (let at = from + 1; at <= from + 4; at++) {
      const digit = HEX_DIGITS[this.bytes[at]];
      if (digit < 0) throw new Malformed(at, "four hexadecimal digits after \\u");
      unit = unit * 16 + digit;
    }
    return unit;
  }
}
