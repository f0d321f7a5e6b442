import { randomUUID } from "node:crypto";
import { appendFileSync } from "node:fs";
import { join } from "node:path";

const FIRST_BYTES = 2 ** 16;
const FLUSH_BYTES = 2 ** 22;

/** Writes scratch files through a buffer, for DuckDB to read. A writer may fill `bytes` and advance `used` itself. */
export class Spool {
  bytes: Buffer = Buffer.allocUnsafe(FIRST_BYTES);
  used = 0;
  #name = randomUUID();
  #flushed = 0;

  constructor(private readonly folder: string) {}

  /** Bytes since the last cut. */
  get size(): number {
    return this.#flushed + this.used;
  }

  /** Makes room for `count` more bytes, which may replace `bytes`. */
  reserve(count: number): void {
    if (this.used + count <= this.bytes.length) return;
    this.#flush();
    const size = Math.max(count, FLUSH_BYTES);
    if (size > this.bytes.length) this.bytes = Buffer.allocUnsafe(size);
  }

  write(text: string): void {
    this.reserve(3 * text.length);
    this.used += this.bytes.write(text, this.used);
  }

  /** Ends the current file and returns its path. What is written next goes to a new one. */
  cut(): string {
    const path = this.#flush();
    this.#name = randomUUID();
    this.#flushed = 0;
    return path;
  }

  #flush(): string {
    const path = join(this.folder, this.#name);
    appendFileSync(path, this.bytes.subarray(0, this.used));
    this.#flushed += this.used;
    this.used = 0;
    return path;
  }
}
