import { sameBytes } from "../hash.js";
import { type Grader, levels, type Scale } from "./scale.js";
import { editDistance } from "./similarity.js";

const AT_SIGN = 64;
const PLUS = 43;

export const CODE_SCALE: Scale = {
  levels: levels(
    ["equal", 0.82, 1],
    ["one edit", 0.05, 10],
    ["part of the other", 0.01, 1],
    ["two edits", 0.02, 100],
    ["different", 0.1, 0],
  ),
  agreeing: 3,
};

/** Phones, identifiers and postcodes. One may lack the other's prefix, such as an area code, or its ending. */
export const gradeCode: Grader = (bytes, a, aEnd, b, bEnd) => {
  const shorter = Math.min(aEnd - a, bEnd - b);
  const gap = Math.abs(aEnd - a - (bEnd - b));
  if (shorter < 3) return 4;
  if (gap > 1) {
    const sameEnd = shorter >= 6 && sameBytes(bytes, aEnd - shorter, aEnd, bEnd - shorter, bEnd);
    if (sameEnd || sameBytes(bytes, a, a + shorter, b, b + shorter)) return 2;
    if (gap > 2) return 4;
  }
  const edits = editDistance(bytes, a, aEnd, b, bEnd);
  if (edits === 1) return 1;
  return edits === 2 && shorter >= 5 ? 3 : 4;
};

export const EMAIL_SCALE: Scale = {
  levels: levels(
    ["equal", 0.72, 1],
    ["one edit", 0.05, 3],
    ["same mailbox name", 0.03, 5],
    ["close", 0.03, 30],
    ["different", 0.17, 0],
  ),
  agreeing: 4,
};

export const SAME_MAILBOX = 2;

function mailboxEnd(bytes: Uint8Array, start: number, end: number): number {
  let at = start;
  while (at < end && bytes[at] !== AT_SIGN && bytes[at] !== PLUS) at++;
  return at;
}

export const gradeEmail: Grader = (bytes, a, aEnd, b, bEnd) => {
  const edits = Math.abs(aEnd - a - (bEnd - b)) > 3 ? 4 : editDistance(bytes, a, aEnd, b, bEnd);
  if (edits === 1) return 1;
  const aBox = mailboxEnd(bytes, a, aEnd);
  const bBox = mailboxEnd(bytes, b, bEnd);
  if (aBox - a >= 4 && sameBytes(bytes, a, aBox, b, bBox)) return SAME_MAILBOX;
  return edits <= 3 && aEnd - a + bEnd - b >= 10 * edits ? 3 : 4;
};

export const LABEL_SCALE: Scale = {
  levels: levels(["equal", 0.82, 1], ["one edit", 0.04, 0.1], ["close", 0.03, 0.2], ["different", 0.11, 0]),
  agreeing: 3,
};

/** Places and categories: short labels that are either the same, perhaps misspelt, or not. */
export const gradeLabel: Grader = (bytes, a, aEnd, b, bEnd) => {
  const shorter = Math.min(aEnd - a, bEnd - b);
  const longer = Math.max(aEnd - a, bEnd - b);
  if (longer < 3 || shorter > 32) return 3;
  const edits = editDistance(bytes, a, aEnd, b, bEnd);
  if (edits === 1) return 1;
  const isPart = edits === longer - shorter && shorter >= 5;
  return isPart || (shorter >= 5 && edits * 3 <= longer && edits <= 3 && bytes[a] === bytes[b]) ? 2 : 3;
};
