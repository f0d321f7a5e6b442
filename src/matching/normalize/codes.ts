import { copyBytes, find, isDigit, SPACE, textOf } from "../hash.js";
import { ALPHANUMERIC } from "./ascii.js";
import { type Normalizer, normalizedLimit } from "./normalizer.js";

const DOT = 46;
const COMMA = 44;
const MINUS = 45;
const ZERO = 48;

/** Each byte in lower case, or 0 for spaces and the listed marks. */
function without(marks: string): Uint8Array {
  return Uint8Array.from({ length: 256 }, (_, byte) =>
    byte <= SPACE || marks.includes(String.fromCharCode(byte)) ? 0 : ALPHANUMERIC[byte] || byte,
  );
}

/** Writes the bytes that `kept` keeps. Other scripts stay, since two ids that only sound alike are two ids. */
function writeKept(
  kept: Uint8Array,
  raw: Uint8Array,
  start: number,
  end: number,
  out: Uint8Array,
  first: number,
): number {
  let at = first;
  let bits = 0;
  for (let i = start; i < end; i++) {
    const byte = kept[raw[i]];
    bits |= byte;
    if (byte !== 0) out[at++] = byte;
  }
  if (bits < 0x80) return at;
  const composed = Buffer.from(
    textOf(raw, start, end)
      .normalize("NFKC")
      .toLowerCase()
      .replace(/\p{Pd}/gu, "-"),
  );
  const bytes = composed
    .subarray(0, normalizedLimit(end - start))
    .map((byte) => kept[byte])
    .filter(Boolean);
  out.set(bytes, first);
  return first + bytes.length;
}

const IN_IDENTIFIER = without("-./_,()?*");
const IN_EMAIL = without('"<>:?/');

export const identifier: Normalizer = (raw, start, end, out, at) => writeKept(IN_IDENTIFIER, raw, start, end, out, at);

/** An address in lower case, out of any `Name <address>` or `mailto:` around it. */
export const email: Normalizer = (raw, start, end, out, at) => {
  let stop = writeKept(IN_EMAIL, raw, start, end, out, at);
  if (stop - at !== end - start) {
    let from = end;
    while (from > start && raw[from - 1] !== 60 && raw[from - 1] !== 58) from--;
    stop = writeKept(IN_EMAIL, raw, from, find(raw, from, end, 62), out, at);
  }
  for (let i = at; i < stop; i++) if (ALPHANUMERIC[out[i]] !== 0 || out[i] >= 0x80) return stop;
  return at;
};

/** Letters and digits. A ZIP+4 code keeps its first five digits. */
export const postcode: Normalizer = (raw, start, end, out, at) => {
  const stop = end - start === 10 && raw[start + 5] === MINUS ? start + 5 : end;
  for (let i = start; i < stop; i++) if (ALPHANUMERIC[raw[i]] !== 0) out[at++] = ALPHANUMERIC[raw[i]];
  return at;
};

/** Whether the last mark of a number, at `mark`, starts its fraction: `1,234` and `1.234.567` have none. */
function startsFraction(raw: Uint8Array, start: number, mark: number, end: number): boolean {
  for (let i = start; i < mark; i++) if (raw[i] === raw[mark]) return false;
  return raw[mark] === DOT || end - mark !== 4;
}

/** The first number in a value, without currency, grouping or idle zeros. A value with no digit is kept as a word. */
export const number: Normalizer = (raw, start, end, out, first) => {
  let from = start;
  while (from < end && !isDigit(raw[from])) from++;
  if (from === end) return postcode(raw, start, end, out, first);
  if (from > start && raw[from - 1] === DOT && (from - 1 === start || ALPHANUMERIC[raw[from - 2]] === 0)) from--;
  let to = from;
  let mark = -1;
  for (; to < end; to++) {
    if ((raw[to] === DOT || raw[to] === COMMA) && to + 1 < end && isDigit(raw[to + 1])) mark = to;
    else if (!isDigit(raw[to])) break;
  }
  const point = mark >= 0 && startsFraction(raw, from, mark, to) ? mark : to;
  let at = first;
  if (from > start && raw[from - 1] === MINUS) out[at++] = MINUS;
  const whole = at;
  for (let i = from; i < point; i++) if (isDigit(raw[i]) && (at > whole || raw[i] !== ZERO)) out[at++] = raw[i];
  if (at === whole) out[at++] = ZERO;
  let last = to;
  while (last > point && raw[last - 1] === ZERO) last--;
  if (last > point + 1) {
    out[at++] = DOT;
    at = copyBytes(raw, point + 1, last, out, at);
  }
  // What follows, such as the seconds of `3:45`, still tells two values apart.
  let rest = to;
  while (rest < end && !isDigit(raw[rest])) rest++;
  if (rest === end) return at;
  out[at++] = 58;
  return postcode(raw, rest, end, out, at);
};
