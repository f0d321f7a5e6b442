import { SPACE } from "../hash.js";
import { type Grader, levels, type Scale } from "./scale.js";

export const TEXT_SCALE: Scale = {
  levels: levels(
    ["equal", 0.4, 1],
    ["over 90% alike", 0.13, 0.5],
    ["over 80% alike", 0.12, 1],
    ["over 70% alike", 0.1, 2],
    ["over 60% alike", 0.08, 4],
    ["over 50% alike", 0.06, 8],
    ["over 40% alike", 0.04, 16],
    ["over 30% alike", 0.025, 40],
    ["over 20% alike", 0.015, 100],
    ["over 10% alike", 0.01, 400],
    ["different", 0.02, 0],
  ),
  agreeing: 4,
  ordered: true,
};

/** Terms are hashed into this many bits, so that their weights fit one small array. */
export const TERM_BITS = 17;
/** Text is compared by its first so many bytes. */
const MAX_LENGTH = 1024;

/** The terms that `readTerms` last found. */
export const terms = new Int32Array(MAX_LENGTH + 1);

/** Finds a text's terms, which are its words or else the runs of three characters in them, and returns how many. */
export function readTerms(bytes: Uint8Array, start: number, end: number, byWords: boolean): number {
  const stop = Math.min(end, start + MAX_LENGTH);
  let count = 0;
  let window = SPACE;
  for (let at = start; at <= stop; at++) {
    const byte = at < stop ? bytes[at] : SPACE;
    window = byWords ? Math.imul(window ^ byte, 0x01000193) : ((window << 8) | byte) & 0xffffff;
    if (byWords ? byte === SPACE : window > 0xffff)
      terms[count++] = Math.imul(window, 0x9e3779b1) >>> (32 - TERM_BITS) || 1;
    if (byte === SPACE) window = SPACE;
  }
  return count;
}

/** For each term, the last comparison that met it: even in the first value, odd in the second. */
const seen = new Int32Array(1 << TERM_BITS);
let comparison = 0;

/**
 * Grades by the weight of the terms in common, given each term's squared weight. The measure lies halfway between the
 * cosine and the share of the shorter text, since one source often says more than another.
 */
export function textGrader(weights: Float32Array, byWords: boolean): Grader {
  return (bytes, a, aEnd, b, bEnd) => {
    comparison += 2;
    if (comparison === 1 << 30) {
      seen.fill(0);
      comparison = 2;
    }
    let first = 0;
    for (let i = readTerms(bytes, a, aEnd, byWords) - 1; i >= 0; i--) {
      const term = terms[i];
      if (seen[term] !== comparison) first += weights[term];
      seen[term] = comparison;
    }
    let second = 0;
    let shared = 0;
    for (let i = readTerms(bytes, b, bEnd, byWords) - 1; i >= 0; i--) {
      const term = terms[i];
      if (seen[term] === comparison) shared += weights[term];
      if (seen[term] !== comparison + 1) second += weights[term];
      seen[term] = comparison + 1;
    }
    const likeness = shared / (Math.sqrt(Math.min(first, second) * Math.sqrt(first * second)) + 1e-9);
    return 1 + 10 * Math.min(0.999, Math.max(0, 1 - likeness));
  };
}
