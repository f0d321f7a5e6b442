import { isDigit } from "../hash.js";
import { type Grader, levels, type Scale } from "./scale.js";
import { editDistance } from "./similarity.js";

/** The number that a normalised value starts with, or NaN. */
export function readNumber(bytes: Uint8Array, start: number, end: number): number {
  let at = bytes[start] === 45 ? start + 1 : start;
  if (at >= end || !isDigit(bytes[at])) return Number.NaN;
  let value = 0;
  for (; at < end && isDigit(bytes[at]); at++) value = value * 10 + bytes[at] - 48;
  if (at < end && bytes[at++] === 46) {
    for (let place = 0.1; at < end && isDigit(bytes[at]); at++, place /= 10) value += place * (bytes[at] - 48);
  }
  return bytes[start] === 45 ? -value : value;
}

export const NUMBER_SCALE: Scale = {
  levels: levels(
    ["equal", 0.7, 1],
    ["within 0.1%", 0.05, 1],
    ["within 2%", 0.05, 2],
    ["within 15%", 0.06, 5],
    ["within 40%", 0.06, 10],
    ["different", 0.08, 0],
  ),
  agreeing: 1,
  ordered: true,
};
const TOLERANCES = [0.001, 0.02, 0.15, 0.4];

export const gradeNumber: Grader = (bytes, a, aEnd, b, bEnd) => {
  const first = readNumber(bytes, a, aEnd);
  const second = readNumber(bytes, b, bEnd);
  const gap = Math.abs(first - second) / Math.max(Math.abs(first), Math.abs(second));
  let level = 0;
  while (level < TOLERANCES.length && !(gap <= TOLERANCES[level])) level++;
  return level + 1;
};

export const DATE_SCALE: Scale = {
  levels: levels(
    ["equal", 0.86, 1],
    ["day and month swapped", 0.02, 0.4],
    ["one edit", 0.055, 25],
    ["equal as far as given", 0.01, 1],
    ["one part differs", 0.02, 80],
    ["near", 0.015, 100],
    ["different", 0.02, 0],
  ),
  agreeing: 4,
};

function twoDigits(bytes: Uint8Array, at: number): number {
  return bytes[at] * 10 + bytes[at + 1] - 528;
}

export const gradeDate: Grader = (bytes, a, aEnd, b, bEnd) => {
  if (aEnd - a !== 8 || bEnd - b !== 8) return editDistance(bytes, a, aEnd, b, bEnd) === 1 ? 2 : 6;
  const aYear = twoDigits(bytes, a) * 100 + twoDigits(bytes, a + 2);
  const bYear = twoDigits(bytes, b) * 100 + twoDigits(bytes, b + 2);
  const aMonth = twoDigits(bytes, a + 4);
  const bMonth = twoDigits(bytes, b + 4);
  const aDay = twoDigits(bytes, a + 6);
  const bDay = twoDigits(bytes, b + 6);
  if (aYear === bYear && aMonth === bDay && aDay === bMonth) return 1;
  const years = aYear === 0 || bYear === 0 ? 0 : Math.abs(aYear - bYear);
  const months = aMonth === 0 || bMonth === 0 ? 0 : Math.abs(aMonth - bMonth);
  const days = aDay === 0 || bDay === 0 ? 0 : Math.abs(aDay - bDay);
  if (years + months + days === 0) return 3;
  const differing = Number(aYear !== bYear) + Number(aMonth !== bMonth) + Number(aDay !== bDay);
  if (differing === 1) return editDistance(bytes, a, aEnd, b, bEnd) === 1 ? 2 : 4;
  // Within about a month of the same day, in the same year or the next.
  const drift = Math.abs((aYear - bYear) * 372 + (aMonth - bMonth) * 31 + aDay - bDay);
  return drift <= 36 || Math.abs(drift - 372) <= 36 ? 5 : 6;
};
