import { find, hashBytes, isDigit, SPACE, sameBytes } from "../hash.js";
import type { FrequencyTable } from "../model/frequencies.js";
import { type Grader, levels, MISSING, type Scale } from "./scale.js";
import { editDistance } from "./similarity.js";

export const MODEL_CODE_SCALE: Scale = {
  levels: levels(
    ["equal", 0.4, 1],
    ["a code in common", 0.35, 1],
    ["one code within another", 0.17, 2],
    ["codes nearly alike", 0.04, 10],
    ["different", 0.04, 0],
  ),
  agreeing: 3,
  ordered: true,
};

/** Whether a word has digits and is too long to be a size or a year: `kdl32xbr6` and `262176`, but not `8gb` or `2004`. */
export function isModelCode(bytes: Uint8Array, start: number, end: number): boolean {
  let digits = 0;
  for (let at = start; at < end; at++) if (isDigit(bytes[at])) digits++;
  return digits > 0 && end - start >= (digits === end - start ? 5 : 4);
}

function contains(bytes: Uint8Array, long: number, longEnd: number, short: number, shortEnd: number): boolean {
  for (let at = long; at + shortEnd - short <= longEnd; at++)
    if (sameBytes(bytes, at, at + shortEnd - short, short, shortEnd)) return true;
  return false;
}

function gradeTwoCodes(bytes: Uint8Array, a: number, aEnd: number, b: number, bEnd: number): number {
  const shorter = Math.min(aEnd - a, bEnd - b);
  const gap = Math.abs(aEnd - a - (bEnd - b));
  const edits = editDistance(bytes, a, aEnd, b, bEnd);
  if (edits === 0) return 1;
  if (edits === gap && shorter >= 5 && (contains(bytes, a, aEnd, b, bEnd) || contains(bytes, b, bEnd, a, aEnd)))
    return 2;
  return edits - gap <= shorter / 3 ? 3 : 4;
}

/**
 * Looks for each record's rarest code among the other's codes. A commoner code names a range or, like `1080p`, a
 * feature, and a record with only such codes has none.
 */
export function modelCodeGrader(codes: FrequencyTable): Grader {
  const mostOthers = 4 + codes.total / 1000;
  const seekRarest: Grader = (bytes, a, aEnd, b, bEnd) => {
    let [rarest, fewest] = [MISSING, mostOthers];
    for (let code = a; code < aEnd; code = find(bytes, code, aEnd, SPACE) + 1) {
      const others = codes.others(hashBytes(bytes, code, find(bytes, code, aEnd, SPACE)));
      if (others <= fewest) [rarest, fewest] = [code, others];
    }
    if (rarest === MISSING) return MISSING;
    let best = 4;
    for (let code = b; code < bEnd; code = find(bytes, code, bEnd, SPACE) + 1) {
      best = Math.min(
        best,
        gradeTwoCodes(bytes, rarest, find(bytes, rarest, aEnd, SPACE), code, find(bytes, code, bEnd, SPACE)),
      );
    }
    return best;
  };
  return (bytes, a, aEnd, b, bEnd) =>
    Math.min(seekRarest(bytes, a, aEnd, b, bEnd), seekRarest(bytes, b, bEnd, a, aEnd));
}
