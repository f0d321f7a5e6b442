import chardet from "chardet";
import iconv from "iconv-lite";
import { OnefoldError } from "../../core/errors.js";
import { formatCount, quoted } from "../../core/words.js";
import { isUtf8, lenientDecoder, REPLACEMENT } from "./decoder.js";
import type { DataFile } from "./format.js";
import { readBytes } from "./read-bytes.js";

/** Text that is not in the encoding that it was read with. */
export class EncodingError extends OnefoldError {
  /** A guess for the user to confirm, and a line as it would then read. */
  readonly likely?: Guess;

  constructor(message: string, likely?: Guess) {
    super("data", message);
    this.likely = likely;
  }
}

export interface Guess {
  readonly encoding: string;
  readonly line: string;
}

const SIGNATURES: Readonly<Record<string, string>> = {
  "PK\x03\x04": "an Excel workbook or a zip archive. Set format: xlsx, or unzip it",
  "\xd0\xcf\x11\xe0": "an old or password-protected Excel workbook. Save it as .xlsx without a password",
  PAR1: "a Parquet file. Set format: parquet",
  "%PDF": "a PDF. Export the data as CSV",
};

const WESTERN = "windows-1252";

/** Below this confidence, out of 100, a detector's verdict on a few accented letters is noise. */
const CONVINCING = 50;

function guessEncoding(bytes: Buffer): Guess | undefined {
  const nul = bytes.subarray(0, 32).indexOf(0);
  const lines = bytes.toString("latin1").split(/[\r\n]+/);
  const telling = Buffer.from(
    lines
      .filter((line) => /[\x80-\xff]/.test(line))
      .slice(0, 200)
      .join("\n"),
    "latin1",
  );
  const [sample, candidates] =
    nul >= 0 ? [bytes.subarray(0, 2000), [nul % 2 ? "utf-16le" : "utf-16be"]] : [telling, likelyEncodings(telling)];
  for (const encoding of candidates) {
    const text = iconv.decode(sample, encoding);
    if (text && !text.includes(REPLACEMENT) && !text.includes("\0"))
      return { encoding, line: text.split(/[\r\n]/, 1)[0] };
  }
  return undefined;
}

/** Western text has lone accented letters among plain ones. Other scripts have whole words of high bytes. */
function likelyEncodings(sample: Buffer): string[] {
  const isOtherScript = /[\x80-\xff]{4}|([\x81-\x9f][\x40-\xfc]){3}/.test(sample.toString("latin1"));
  const detected = chardet
    .analyse(sample)
    .filter(({ name, confidence }) => (isOtherScript || confidence >= CONVINCING) && !/^(UTF|ASCII)/.test(name))
    .map(({ name }) => name.toLowerCase().replace(/^iso-8859-1$/, WESTERN))
    .filter((name) => iconv.encodingExists(name));
  return isOtherScript ? [...detected.filter((name) => name !== WESTERN), WESTERN] : [...detected, WESTERN];
}

/** Reads the file again to say where `encoding` first fails, and what the file is likely to be. */
export async function encodingError(file: DataFile, encoding: string): Promise<EncodingError> {
  const decode = await lenientDecoder(encoding);
  let line = 1;
  let likely: Guess | undefined;
  for await (const bytes of readBytes(file)) {
    const kind = line === 1 && SIGNATURES[bytes.toString("latin1", 0, 4)];
    if (kind) return new EncodingError(`${file.name} is not text but ${kind}.`);
    const [before, ...after] = decode(bytes).split(/[\0\ufffd]/, 2);
    line += before.match(/\r\n?|\n/g)?.length ?? 0;
    if (after.length === 0) continue;
    likely = guessEncoding(bytes);
    break;
  }
  const fault = `${file.name}, line ${formatCount(line)}: the text is not ${isUtf8(encoding) ? "UTF-8" : encoding}.`;
  const remedy = likely
    ? `With encoding: ${likely.encoding} (--encoding on the command line), a line reads ${quoted(likely.line)}. If that is right, set it.`
    : `Set encoding (--encoding on the command line) to the one it was saved in, such as ${WESTERN}.`;
  return new EncodingError(`${fault} ${remedy}`, likely);
}
