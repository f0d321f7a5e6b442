import { isAscii, isUtf8 } from "node:buffer";
import { OnefoldError } from "../../core/errors.js";
import { type Decode, encodingOf, strictDecoder } from "./decoder.js";
import type { DataFile } from "./format.js";
import { readBytes } from "./read-bytes.js";

/** Text has no NUL this early. Binary files and UTF-16 without its byte order mark do. */
const SIGNATURE_LENGTH = 16;

/** These have a character for nearly every byte, so decoding UTF-8 with them garbles it without failing. */
const SINGLE_BYTE = /^(win|cp.?(125|437|85)|iso.?8859|latin|mac|koi)/i;

/** `bytes` is the first piece that is not ASCII. Its last few bytes may be the start of a character. */
function refuseUtf8(bytes: Buffer, file: DataFile, encoding: string): void {
  const whole = [0, 1, 2, 3].map((cut) => bytes.subarray(0, bytes.length - cut));
  if (!whole.some((each) => !isAscii(each) && isUtf8(each))) return;
  throw new OnefoldError(
    "data",
    `${file.name} is UTF-8, which ${encoding} would garble. Give it a source without encoding; on the command line, name the file that needs it: --encoding FILE=${encoding}.`,
  );
}

/** A file's text in pieces: unpacked if gzipped, decoded, and without a byte order mark. */
export async function* readText(file: DataFile, named?: string): AsyncGenerator<string> {
  let encoding = "";
  let decode: Decode | undefined;
  let isAsciiSoFar = true;
  const refuse = async (): Promise<never> => {
    throw await (await import("./encoding-error.js")).encodingError(file, encoding);
  };
  for await (const bytes of readBytes(file)) {
    const isFirst = !decode;
    encoding ||= encodingOf(bytes, named);
    decode ??= await strictDecoder(encoding);
    if (isAsciiSoFar && SINGLE_BYTE.test(encoding) && !isAscii(bytes)) {
      isAsciiSoFar = false;
      refuseUtf8(bytes, file, encoding);
    }
    const text = decode(bytes) ?? (await refuse());
    if (isFirst && text.slice(0, SIGNATURE_LENGTH).includes("\0")) await refuse();
    yield text;
  }
  const rest = decode && (decode() ?? (await refuse()));
  if (rest) yield rest;
}
