import { createReadStream, readFileSync, statSync } from "node:fs";
import { open } from "node:fs/promises";
import { messageOf, OnefoldError } from "../../core/errors.js";
import { GZIP_RATIO, LIMITS, pastLimit } from "../../core/limits.js";
import type { DataFile } from "./format.js";

const PIECE_BYTES = 2 ** 20;

function startsAsGzip(bytes: Buffer): boolean {
  return bytes[0] === 0x1f && bytes[1] === 0x8b;
}

export async function firstBytes(path: string, length: number): Promise<Buffer> {
  const handle = await open(path);
  try {
    const { buffer, bytesRead } = await handle.read(Buffer.alloc(length), 0, length, 0);
    return buffer.subarray(0, bytesRead);
  } finally {
    await handle.close();
  }
}

/** Goes by the content, as browsers unpack a download and leave its name. */
export async function isPacked(file: DataFile): Promise<boolean> {
  return startsAsGzip(await firstBytes(file.path, 2));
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
  if (whole ? startsAsGzip(whole) : await isPacked(file)) yield* unpack(file, size);
  else yield* whole ? [whole] : createReadStream(file.path, { highWaterMark: PIECE_BYTES });
}
