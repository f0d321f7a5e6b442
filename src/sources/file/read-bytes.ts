import { closeSync, createReadStream, openSync, readFileSync, readSync, statSync } from "node:fs";
import { messageOf, OnefoldError } from "../../core/errors.js";
import { GZIP_RATIO, LIMITS, pastLimit } from "../../core/limits.js";
import type { DataFile } from "./format.js";

const PIECE_BYTES = 2 ** 20;

/** Goes by the content, as browsers unpack a download and leave its name. */
export function startsAsGzip(bytes: Buffer): boolean {
  return bytes[0] === 0x1f && bytes[1] === 0x8b;
}

export function firstBytes(path: string, length: number): Buffer {
  const descriptor = openSync(path, "r");
  try {
    const buffer = Buffer.alloc(length);
    return buffer.subarray(0, readSync(descriptor, buffer));
  } finally {
    closeSync(descriptor);
  }
}

async function* unpack(file: DataFile, size: number): AsyncGenerator<Buffer> {
  const [{ createGunzip }, { pipeline }] = await Promise.all([import("node:zlib"), import("node:stream")]);
  const most = Math.max(LIMITS.unpackedBytes.most, size * GZIP_RATIO);
  const packed = createReadStream(file.path, { highWaterMark: PIECE_BYTES });
  let unpacked = 0;
  try {
    for await (const bytes of pipeline(packed, createGunzip({ chunkSize: PIECE_BYTES }), () => {})) {
      unpacked += bytes.length;
      if (unpacked > most) throw pastLimit("unpackedBytes", file.name, "Unpack it first.", most);
      yield bytes;
    }
  } catch (error) {
    if (!(error as NodeJS.ErrnoException).code?.startsWith("Z_")) throw error;
    throw new OnefoldError(
      "data",
      `${file.name} is a damaged or cut-off gzip file (${messageOf(error)}). Fetch it again.`,
    );
  }
}

/** A file's bytes in pieces, unpacked if it is gzipped. */
export async function* readBytes(file: DataFile): AsyncGenerator<Buffer> {
  const { size } = statSync(file.path);
  // A stream costs more than the reading of a small file does.
  const whole = size <= PIECE_BYTES ? readFileSync(file.path) : undefined;
  if (startsAsGzip(whole ?? firstBytes(file.path, 2))) yield* unpack(file, size);
  else yield* whole ? [whole] : createReadStream(file.path, { highWaterMark: PIECE_BYTES });
}
