import { OnefoldError } from "../../core/errors.js";

/** Takes bytes piece by piece, then nothing at the end. Gives undefined for bytes that the encoding does not have. */
export type Decode = (bytes?: Buffer) => string | undefined;

const BYTE_ORDER_MARKS: Readonly<Record<string, string>> = { efbbbf: "utf-8", fffe: "utf-16le", feff: "utf-16be" };

export const REPLACEMENT = "\ufffd";

export function isUtf8(encoding: string): boolean {
  return /^utf-?8(-?(sig|bom))?$/i.test(encoding);
}

/** A byte order mark speaks for its own file, whatever the pipeline names for the source as a whole. */
export function encodingOf(start: Buffer, named: string = "utf-8"): string {
  return BYTE_ORDER_MARKS[start.toString("hex", 0, 3)] ?? BYTE_ORDER_MARKS[start.toString("hex", 0, 2)] ?? named;
}

/** A decoder that puts `REPLACEMENT` for bytes that the encoding does not have. */
export async function lenientDecoder(encoding: string): Promise<(bytes?: Buffer) => string> {
  const { default: iconv } = await import("iconv-lite");
  const name: string = isUtf8(encoding) ? "utf-8" : encoding;
  if (!iconv.encodingExists(name)) {
    throw new OnefoldError(
      "usage",
      `The encoding ${encoding} is not known. Use a name such as windows-1252 or shift_jis.`,
    );
  }
  const decoder = iconv.getDecoder(name);
  return (bytes) => (bytes ? decoder.write(bytes) : decoder.end()) ?? "";
}

export async function strictDecoder(encoding: string): Promise<Decode> {
  if (isUtf8(encoding) || /^utf-16[lb]e$/i.test(encoding)) {
    const decoder = new TextDecoder(isUtf8(encoding) ? "utf-8" : encoding, { fatal: true });
    return (bytes) => {
      try {
        return decoder.decode(bytes, { stream: bytes !== undefined });
      } catch {
        return undefined;
      }
    };
  }
  const decode = await lenientDecoder(encoding);
  return (bytes) => {
    const text = decode(bytes);
    return text.includes(REPLACEMENT) ? undefined : text;
  };
}
