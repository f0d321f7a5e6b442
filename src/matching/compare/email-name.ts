import { find, hashBytes } from "../hash.js";
import { ALPHANUMERIC } from "../normalize/ascii.js";

const AT_SIGN = 64;
/** The chance that two people of one name build a mailbox from it in the same way. */
const SAME_PATTERN = 0.3;
/** By length, the chance that they add the same further characters. */
const SAME_EXTRA = Float64Array.from({ length: 12 }, (_, length) => 0.15 ** length);

/** By level of agreement, how many of those need not be the same: a near miss is what adding another number gives. */
const FREE_CHARACTERS = [0, 2, 0, 4];

export function domainHash(bytes: Uint8Array, start: number, end: number): number {
  return hashBytes(bytes, find(bytes, start, end, AT_SIGN), end) || 1;
}

/** How many characters of the mailbox name come from the name: all of it, its initial, or none. */
export function lettersFromName(bytes: Uint8Array, start: number, end: number, name: number, nameEnd: number): number {
  const length = nameEnd - name;
  for (let at = start; at + length <= end && bytes[at] !== AT_SIGN; at++) {
    let matched = 0;
    while (matched < length && bytes[at + matched] === bytes[name + matched]) matched++;
    if (matched === length) return length;
  }
  return bytes[start] === bytes[name] ? 1 : 0;
}

/** The chance that a namesake has this mailbox name, of which `fromName` characters come from the shared name. */
export function namesakeChance(bytes: Uint8Array, start: number, end: number, fromName: number, level: number): number {
  let extra = -fromName - FREE_CHARACTERS[level];
  for (let at = start; at < end && bytes[at] !== AT_SIGN; at++) if (ALPHANUMERIC[bytes[at]] !== 0) extra++;
  return extra >= SAME_EXTRA.length ? 0 : SAME_PATTERN * SAME_EXTRA[Math.max(0, extra)];
}
