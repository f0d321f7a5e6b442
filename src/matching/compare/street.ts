import { isDigit, SPACE } from "../hash.js";
import { type Grader, levels, type Scale } from "./scale.js";

export const STREET_SCALE: Scale = {
  levels: levels(
    ["equal", 0.6, 1],
    ["same number, street spelt otherwise", 0.17, 0.5],
    ["same street, one has no number", 0.03, 1],
    ["same number, otherwise in part", 0.04, 3],
    ["same street, other number", 0.03, 30],
    ["similar street", 0.02, 200],
    ["different", 0.11, 0],
  ),
  agreeing: 4,
};

/** For each pair of letters, the last comparison whose first value had it. */
const seen = new Int32Array(1024);
let comparison = 0;

/** A value's first number, a hash of its other numbers, and its count of letter pairs; then the same for the second. */
const parts = new Int32Array(6);

/** Reads one value into `parts`. The first marks its letter pairs; the second returns how many of its own are marked. */
function read(bytes: Uint8Array, start: number, end: number, side: number): number {
  let first = -1;
  let others = 0;
  let pairs = 0;
  let shared = 0;
  let previous = 0;
  for (let at = start; at < end; at++) {
    const byte = bytes[at];
    if (isDigit(byte)) {
      let value = byte - 48;
      while (at + 1 < end && isDigit(bytes[at + 1])) value = (value * 10 + bytes[++at] - 48) & 0xffffff;
      if (first < 0) first = value;
      else others = (others + value + 1) & 0xffffff;
    } else if (byte !== SPACE) {
      const pair = (previous << 5) | (byte & 31);
      previous = byte & 31;
      pairs++;
      if (side === 0) seen[pair] = seen[pair] >> 8 === comparison ? seen[pair] + 1 : (comparison << 8) | 1;
      else if (seen[pair] >> 8 === comparison && (seen[pair] & 255) > 0) {
        seen[pair]--;
        shared++;
      }
    }
  }
  parts[side] = first;
  parts[side + 1] = others;
  parts[side + 2] = pairs;
  return shared;
}

/** Numbers and letters are judged apart: a slip in the street's name is a typo, but another number is another house. */
export const gradeStreet: Grader = (bytes, a, aEnd, b, bEnd) => {
  if (++comparison === 1 << 22) {
    seen.fill(0);
    comparison = 1;
  }
  read(bytes, a, Math.min(aEnd, a + 200), 0);
  const shared = read(bytes, b, Math.min(bEnd, b + 200), 3);
  const fewer = Math.min(parts[2], parts[5]);
  const more = Math.max(parts[2], parts[5]);
  // Mostly against the shorter value, since one line often leaves out a building or a town.
  const likeness = shared / (0.8 * fewer + 0.2 * more + 0.01);
  const sameStreet = likeness >= 0.66 || (shared >= more - 3 && shared >= 4);
  const numbered = parts[0] >= 0 && parts[3] >= 0;
  if (numbered && (parts[0] === parts[3] || (parts[0] === parts[4] - 1 && parts[3] === parts[1] - 1))) {
    const otherUnit = parts[0] === parts[3] && parts[1] !== 0 && parts[4] !== 0 && parts[1] !== parts[4];
    if (sameStreet && !otherUnit) return 1;
    return likeness >= 0.4 || fewer <= 3 ? 3 : 6;
  }
  if (sameStreet) return numbered ? 4 : 2;
  return likeness >= 0.5 ? 5 : 6;
};
