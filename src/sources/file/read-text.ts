import { createReadStream } from "node:fs";
import { createGunzip } from "node:zlib";
import { isGzipped } from "../../core/file-format.js";
import type { DataFile } from "./format.js";

/** A file's text in pieces: unpacked if gzipped, decoded, and without a byte order mark. */
export async function* readText(file: DataFile, encoding?: string): AsyncGenerator<string> {
  const raw = createReadStream(file.path, { highWaterMark: 2 ** 20 });
  const decoder = new TextDecoder(encoding, { fatal: true });
  for await (const bytes of isGzipped(file.path) ? raw.pipe(createGunzip()) : raw) {
    yield decoder.decode(bytes, { stream: true });
  }
}
