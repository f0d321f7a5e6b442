import { type Decode, encodingOf, strictDecoder } from "./decoder.js";
import type { DataFile } from "./format.js";
import { readBytes } from "./read-bytes.js";

/** Text has no NUL this early. Binary files and UTF-16 without its byte order mark do. */
const SIGNATURE_LENGTH = 16;

/** A file's text in pieces: unpacked if gzipped, decoded, and without a byte order mark. */
export async function* readText(file: DataFile, named?: string): AsyncGenerator<string> {
  let encoding = "";
  let decode: Decode | undefined;
  const refuse = async (): Promise<never> => {
    throw await (await import("./encoding-error.js")).encodingError(file, encoding);
  };
  for await (const bytes of readBytes(file)) {
    const isFirst = !decode;
    encoding ||= encodingOf(bytes, named);
    decode ??= await strictDecoder(encoding);
    const text = decode(bytes) ?? (await refuse());
    if (isFirst && text.slice(0, SIGNATURE_LENGTH).includes("\0")) await refuse();
    yield text;
  }
  const rest = decode && (decode() ?? (await refuse()));
  if (rest) yield rest;
}
