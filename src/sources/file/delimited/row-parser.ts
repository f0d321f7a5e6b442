export interface ParsedRow {
  /** Without their quotes and outer spaces. */
  readonly cells: string[];
  /** Where the next row starts. */
  readonly end: number;
  /** A quote that makes the cells unreadable. The row is then one line, so it swallows no other. */
  readonly fault?: "unclosed" | "stray";
}

interface Cell {
  readonly value: string;
  /** Where the delimiter or line end that follows it is. */
  readonly end: number;
}

/** What counts as an outer space: the space, the tab, and the no-break space of spreadsheets and web pages. */
export const SPACES = " \t\u00a0";

export function trimSpaces(text: string): string {
  let [start, end] = [0, text.length];
  while (start < end && SPACES.includes(text[start])) start++;
  while (end > start && SPACES.includes(text[end - 1])) end--;
  return text.slice(start, end);
}

export function escapePattern(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}

const LINE_END = /\r\n?|\n|$/g;

function nextLine(text: string, from: number): number {
  LINE_END.lastIndex = from;
  LINE_END.test(text);
  return LINE_END.lastIndex;
}

/** The closing quote, where an inner one is doubled. */
function closingQuote(text: string, open: number): number {
  let at = text.indexOf('"', open + 1);
  while (at >= 0 && text[at + 1] === '"') at = text.indexOf('"', at + 2);
  return at;
}

/**
 * Splits text into rows by RFC 4180, and as leniently as stays unambiguous: any line ends, spaces around a quoted cell,
 * a quote inside an unquoted cell, and `\"` inside a quoted one.
 */
export class RowParser {
  readonly #delimiter: string;
  readonly #cellEnd: RegExp;

  constructor(delimiter: string) {
    this.#delimiter = delimiter;
    this.#cellEnd = new RegExp(`${escapePattern(delimiter)}|[\\r\\n]`, "g");
  }

  /** The row at `start`, or undefined if it may go on past the end of a text that is not `complete`. */
  parse(text: string, start: number, complete: boolean): ParsedRow | undefined {
    const cells: string[] = [];
    let at = start;
    while (true) {
      const open = this.#afterSpaces(text, at);
      const cell = text[open] === '"' ? this.#quoted(text, open) : this.#unquoted(text, at);
      if (cell === "unclosed" && !complete) return undefined;
      const isFault = typeof cell === "string";
      if (!isFault) cells.push(trimSpaces(cell.value));
      if (!isFault && text.startsWith(this.#delimiter, cell.end)) {
        at = cell.end + this.#delimiter.length;
        continue;
      }
      const end = nextLine(text, isFault ? open : cell.end);
      if (end === text.length && !complete) return undefined;
      return { cells, end, fault: isFault ? cell : undefined };
    }
  }

  #afterSpaces(text: string, from: number): number {
    let at = from;
    while (text[at] === " " && !text.startsWith(this.#delimiter, at)) at++;
    return at;
  }

  #unquoted(text: string, start: number): Cell {
    this.#cellEnd.lastIndex = start;
    const end = this.#cellEnd.exec(text)?.index ?? text.length;
    return { value: text.slice(start, end), end };
  }

  /** Where a cell that closes at `close` ends, if nothing but spaces follows the quote. */
  #endAfter(text: string, close: number): number | undefined {
    const end = this.#afterSpaces(text, close + 1);
    const isEnd = end === text.length || "\r\n".includes(text[end]) || text.startsWith(this.#delimiter, end);
    return close >= 0 && isEnd ? end : undefined;
  }

  #quoted(text: string, open: number): Cell | "unclosed" | "stray" {
    const close = closingQuote(text, open);
    const end = this.#endAfter(text, close);
    if (end !== undefined) return { value: text.slice(open + 1, close).replaceAll('""', '"'), end };

    const line = text.slice(open, nextLine(text, open));
    const escaped = line.includes('\\"') ? /^"((?:[^"\\]|\\.)*)"/.exec(line) : null;
    const escapedEnd = escaped ? this.#endAfter(text, open + escaped[0].length - 1) : undefined;
    if (escaped && escapedEnd !== undefined) return { value: escaped[1].replace(/\\(["\\])/g, "$1"), end: escapedEnd };

    // A value that merely starts with a quoted word, as in: "Big" Joe.
    const literal = this.#unquoted(text, open);
    if (/^("[^"]+"[^"]*[^" ] *)+$/.test(literal.value)) return literal;
    if (close < 0) return "unclosed";
    return "stray";
  }
}
