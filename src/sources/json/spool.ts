import { randomUUID } from "node:crypto";
import { appendFileSync, rmSync } from "node:fs";
import { join } from "node:path";

const FIRST_BYTES = 2 ** 16;
const FLUSH_BYTES = 2 ** 22;

/** A scratch file that is written through a buffer, for DuckDB to read. Writers fill `bytes` and advance `used`. */
export class Spool {
  readonly path: string;
  bytes: Buffer = Buffer.allocUnsafe(FIRST_BYTES);
  used = 0;

  constructor(folder: string) {
    this.path = join(folder, randomUUID());
  }

  /** Makes room for `count` more bytes, which may replace `bytes`. */
  reserve(count: number): void {
    if (this.used + count <= this.bytes.length) return;
    this.flush();
    const size = Math.max(count, FLUSH_BYTES);
    if (size > this.bytes.length) this.bytes = Buffer.allocUnsafe(size);
  }

  write(text: string): void {
    this.reserve(3 * text.length);
    this.used += this.bytes.write(text, this.used);
  }

  flush(): void {
    appendFileSync(this.path, this.bytes.subarray(0, this.used));
    this.used = 0;
  }

  remove(): void {
    rmSync(this.path, { force: true });
  }
}
