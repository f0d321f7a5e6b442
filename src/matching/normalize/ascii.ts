import anyAscii from "any-ascii";
import { copyBytes } from "../hash.js";
import { type Normalizer, normalizedLimit } from "./normalizer.js";

const spellings = new Map<number, Uint8Array>();
let folded = new Uint8Array(256);

function spell(codePoint: number): Uint8Array {
  const character = String.fromCodePoint(codePoint);
  let ascii = anyAscii(character);
  // Symbols come back as long descriptions, and a Han or Hangul character is a word of its own.
  if (ascii.length > 7) ascii = " ";
  else if (/[\p{Script=Han}\p{Script=Hangul}]/u.test(character)) ascii = ` ${ascii} `;
  const bytes = Buffer.from(ascii);
  spellings.set(codePoint, bytes);
  return bytes;
}

/** Spells UTF-8 text in ASCII, into `folded`, and returns its length. */
function fold(raw: Uint8Array, start: number, end: number): number {
  if (folded.length < normalizedLimit(end - start)) folded = new Uint8Array(normalizedLimit(end - start));
  let length = 0;
  for (let at = start; at < end; ) {
    const lead = raw[at++];
    if (lead < 0x80) {
      folded[length++] = lead;
      continue;
    }
    const following = Math.clz32(~lead << 24) - 1;
    let codePoint = lead & (0x3f >> following);
    for (let i = 0; i < following && at < end; i++) codePoint = (codePoint << 6) | (raw[at++] & 0x3f);
    const ascii = spellings.get(codePoint) ?? spell(Math.min(codePoint, 0x10ffff));
    length = copyBytes(ascii, 0, ascii.length, folded, length);
  }
  return length;
}

function isAscii(raw: Uint8Array, start: number, end: number): boolean {
  let bits = 0;
  for (let at = start; at < end; at++) bits |= raw[at];
  return bits < 0x80;
}

/** Runs a normaliser of ASCII on text in any script. */
export function normalizeAnyScript(
  normalize: Normalizer,
  raw: Uint8Array,
  start: number,
  end: number,
  out: Uint8Array,
  at: number,
): number {
  if (isAscii(raw, start, end)) return normalize(raw, start, end, out, at);
  const length = fold(raw, start, end);
  return normalize(folded, 0, length, out, at);
}

/** Each ASCII letter in lower case and each digit as it is; zero for any other byte. */
export const ALPHANUMERIC = Uint8Array.from({ length: 256 }, (_, byte) => {
  const character = String.fromCharCode(byte);
  return /[A-Za-z0-9]/.test(character) ? character.toLowerCase().charCodeAt(0) : 0;
});
