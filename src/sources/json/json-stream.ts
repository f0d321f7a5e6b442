import { OnefoldError } from "../../core/errors.js";
import { LIMITS, pastLimit } from "../../core/limits.js";
import { quoted } from "../../core/words.js";
import type { RecordScanner } from "./record-scanner.js";
import { Excess, Malformed } from "./syntax.js";

/** Text in pieces, as strings or as UTF-8 that has been checked. */
export type Pieces = AsyncIterable<string | Uint8Array> | Iterable<string | Uint8Array>;

const EXCERPT_BYTES = 30;

const REMEDIES: Partial<Record<Excess["limit"], string>> = {
  rowBytes: "If the records are in an array inside it, set records to that array's path.",
  jsonDepth: "Flatten the records where they are made.",
  columns: "Each distinct key is a column, so values such as ids and dates belong in values, not in keys.",
};

/** In backquotes, as JSON is full of the other kind. */
function excerpt(text: string): string {
  return `\`${quoted(text.replace(/\s{2,}/g, " "))
    .slice(1, -1)
    .replaceAll('\\"', '"')}\``;
}

/** A window that slides over JSON text, and holds little more than the value being read. */
export class JsonStream {
  readonly scanner: RecordScanner;
  /** What messages call the text: a file, or a page. */
  readonly name: string;
  /** The first byte still to read. */
  at = 0;
  end = 0;
  /** Nothing follows the window. */
  isLast = false;
  readonly #pieces: AsyncIterator<string | Uint8Array> | Iterator<string | Uint8Array>;

  private constructor(pieces: Pieces, scanner: RecordScanner, name: string) {
    this.#pieces = Symbol.asyncIterator in pieces ? pieces[Symbol.asyncIterator]() : pieces[Symbol.iterator]();
    this.scanner = scanner;
    this.name = name;
  }

  /** Lends a stream to `work`, and turns what the scanner throws into messages. */
  static async over<T>(
    pieces: Pieces,
    scanner: RecordScanner,
    name: string,
    work: (stream: JsonStream) => Promise<T>,
  ): Promise<T> {
    const stream = new JsonStream(pieces, scanner, name);
    Object.assign(scanner, { line: 1, byLine: false });
    try {
      await stream.slide();
      return await work(stream);
    } catch (error) {
      const place = `${name} line ${scanner.line}`;
      if (error instanceof Excess) throw pastLimit(error.limit, place, REMEDIES[error.limit] as string);
      if (error instanceof Malformed) throw new OnefoldError("data", `${place} ${stream.describe(error)}`);
      throw error;
    } finally {
      await stream.#pieces.return?.();
    }
  }

  /** Drops what has been read and takes in more, at least as much as is left, so that retries stay linear. */
  async slide(): Promise<void> {
    const left = this.end - this.at;
    if (left > LIMITS.rowBytes.most) throw new Excess("rowBytes");
    this.scanner.bytes.copyWithin(0, this.at, this.end);
    [this.at, this.end] = [0, left];
    while (this.end <= 2 * left && !this.isLast) {
      const next = await this.#pieces.next();
      if (next.done) this.isLast = true;
      else this.#append(next.value);
    }
    this.scanner.bytes[this.end] = 0;
  }

  /** Whether the scanner stopped at `at` only because the window ends there. */
  ranOut(at: number): boolean {
    return at >= this.end && !this.isLast;
  }

  /** Moves past what `scan` passes, sliding and trying again for as long as it runs into the window's end. */
  async pass(scan: (at: number) => number): Promise<void> {
    while (!this.tryPass(scan)) await this.slide();
  }

  /** Like `pass`, but only says when the window must slide. `scan` is then as if it had not been called. */
  tryPass(scan: (at: number) => number): boolean {
    const { line } = this.scanner;
    try {
      const end = scan(this.at);
      if (!this.ranOut(end)) {
        this.at = end;
        return true;
      }
    } catch (error) {
      if (!(error instanceof Malformed && this.ranOut(error.at))) throw error;
    }
    this.scanner.line = line;
    return false;
  }

  /** Moves to the next token and returns its first byte, or undefined at the end of the text. */
  async peek(): Promise<number | undefined> {
    await this.pass((at) => this.scanner.space(at));
    return this.at < this.end ? this.scanner.bytes[this.at] : undefined;
  }

  /** The first byte inside the array or object that starts the window, which stays where it is. */
  async peekInside(): Promise<number> {
    const { scanner } = this;
    const { line } = scanner;
    while (this.ranOut(scanner.space(this.at + 1))) await this.slide();
    const first = scanner.bytes[scanner.space(this.at + 1)];
    scanner.line = line;
    return first;
  }

  /** The end of a sentence about where the text stops being JSON. `limit` is where its line or window ends. */
  describe({ at, expected }: Malformed, limit: number = this.end): string {
    const { bytes, byLine } = this.scanner;
    const before = bytes.toString("utf8", Math.max(byLine ? this.at : 0, at - EXCERPT_BYTES), at).trim();
    const after = bytes.toString("utf8", at, Math.min(limit, at + EXCERPT_BYTES));
    const where = before ? ` after ${excerpt(before)}` : "";
    if (at >= limit) return `is cut short: it ends${where}, where JSON needs ${expected}.`;
    return `is not valid JSON: expected ${expected}${where}, but found ${excerpt(after.split(/(?<=.)[\r\n]/s)[0])}.`;
  }

  #append(piece: string | Uint8Array): void {
    const size = typeof piece === "string" ? Buffer.byteLength(piece) : piece.length;
    if (this.end + size >= this.scanner.bytes.length) {
      const larger = Buffer.allocUnsafe(2 * this.end + size + 1);
      this.scanner.bytes.copy(larger, 0, 0, this.end);
      this.scanner.bytes = larger;
    }
    if (typeof piece === "string") this.scanner.bytes.write(piece, this.end);
    else this.scanner.bytes.set(piece, this.end);
    this.end += size;
  }
}
