import { isModelCode } from "../compare/model-code.js";
import { readNumber } from "../compare/number.js";
import { copyBytes, find, hashBytes, SPACE } from "../hash.js";
import { writeDate } from "../normalize/date.js";
import type { Derivation } from "./layout.js";

/** Writes a value made from earlier slots of the same record. Slot `s` is `out[bounds[s]..bounds[s + 1])`. */
export type Deriver = (from: readonly number[], bounds: Int32Array, out: Uint8Array, at: number) => number;

const MOST_CODES = 6;

function joinFrom(first: number, from: readonly number[], bounds: Int32Array, out: Uint8Array, start: number): number {
  let at = start;
  for (let i = first; i < from.length; i++) {
    const slot = from[i];
    if (bounds[slot] === bounds[slot + 1]) continue;
    if (at > start) out[at++] = SPACE;
    at = copyBytes(out, bounds[slot], bounds[slot + 1], out, at);
  }
  return at;
}

/** Where the last word of a slot starts. */
function lastWord(slot: number, bounds: Int32Array, out: Uint8Array): number {
  let at = bounds[slot + 1];
  while (at > bounds[slot] && out[at - 1] !== SPACE) at--;
  return at;
}

function datePart(slot: number, bounds: Int32Array, out: Uint8Array, limit: number): number {
  const value = readNumber(out, bounds[slot], bounds[slot + 1]);
  return value > 0 && value < limit ? Math.floor(value) : 0;
}

export const DERIVERS: Readonly<Record<Derivation, Deriver>> = {
  join: (from, bounds, out, at) => joinFrom(0, from, bounds, out, at),

  first(from, bounds, out, at) {
    for (const slot of from)
      if (bounds[slot] < bounds[slot + 1]) return copyBytes(out, bounds[slot], bounds[slot + 1], out, at);
    return at;
  },

  /** The given-name slots that follow the whole name in `from`, or else the whole name up to its last word. */
  givenPart(from, bounds, out, at) {
    const own = joinFrom(1, from, bounds, out, at);
    if (own > at) return own;
    const [start, last] = [bounds[from[0]], lastWord(from[0], bounds, out)];
    return copyBytes(out, start, last > start ? last - 1 : bounds[from[0] + 1], out, at);
  },

  familyPart(from, bounds, out, at) {
    const own = joinFrom(1, from, bounds, out, at);
    const last = lastWord(from[0], bounds, out);
    return own > at || last === bounds[from[0]] ? own : copyBytes(out, last, bounds[from[0] + 1], out, at);
  },

  date(from, bounds, out, at) {
    const date =
      datePart(from[0], bounds, out, 10_000) * 10_000 +
      datePart(from[1], bounds, out, 100) * 100 +
      datePart(from[2], bounds, out, 100);
    return date === 0 ? at : writeDate(date, out, at);
  },

  /** The first few different words that look like model codes. */
  modelCodes(from, bounds, out, start) {
    const found: number[] = [];
    let at = start;
    for (const slot of from) {
      for (let word = bounds[slot], end = word; word < bounds[slot + 1] && found.length < MOST_CODES; word = end + 1) {
        end = find(out, word, bounds[slot + 1], SPACE);
        if (!isModelCode(out, word, end) || found.includes(hashBytes(out, word, end))) continue;
        found.push(hashBytes(out, word, end));
        if (at > start) out[at++] = SPACE;
        at = copyBytes(out, word, end, out, at);
      }
    }
    return at;
  },
};
