import { isDigit } from "../hash.js";
import { ALPHANUMERIC } from "./ascii.js";
import { postcode } from "./codes.js";
import type { Normalizer } from "./normalizer.js";

const ZERO = 48;
/** Two-digit years below this are of this century. */
const CENTURY_PIVOT = 35;

function nameCode(first: number, second: number, third: number): number {
  return (first << 16) | (second << 8) | third;
}

const MONTHS = new Map(
  "jan ene gen,feb fev,mar mrz mrt,apr avr abr,may mai mei mag,jun giu,jul lug,aug aou ago,sep set,oct okt ott out,nov,dec dez dic"
    .split(",")
    .flatMap((names, month) =>
      names.split(" ").map((name) => [nameCode(name.charCodeAt(0), name.charCodeAt(1), name.charCodeAt(2)), month + 1]),
    ),
);

/** The first three numbers of the value last scanned, with how many digits each had, and any month given by name. */
const numbers = new Int32Array(3);
const widths = new Int32Array(3);
let namedMonth = 0;

function scan(raw: Uint8Array, start: number, end: number): number {
  let count = 0;
  namedMonth = 0;
  for (let at = start; at < end && count < (namedMonth ? 2 : 3); ) {
    const from = at;
    if (isDigit(raw[at])) {
      let value = 0;
      for (; at < end && isDigit(raw[at]); at++) if (at - from < 8) value = value * 10 + raw[at] - ZERO;
      if (at < end && raw[at] === 58) {
        // A time of day, which may come before the year.
        while (at < end && raw[at] !== 32) at++;
        continue;
      }
      numbers[count] = value;
      widths[count++] = at - from;
    } else if (ALPHANUMERIC[raw[at]] !== 0) {
      while (at < end && ALPHANUMERIC[raw[at]] > 57) at++;
      const name = nameCode(ALPHANUMERIC[raw[from]], ALPHANUMERIC[raw[from + 1]], ALPHANUMERIC[raw[from + 2]]);
      if (at - from >= 3) namedMonth = MONTHS.get(name) ?? namedMonth;
    } else at++;
  }
  return count;
}

function dateNumber(year: number, month: number, day: number): number {
  if (month > 99 || day > 99 || year > 9999) return -1;
  return year * 10_000 + month * 100 + day;
}

function fullYear(index: number): number {
  const year = numbers[index];
  if (widths[index] > 2) return year;
  return year + (year < CENTURY_PIVOT ? 2000 : 1900);
}

function yearLast(first: number, second: number, year: number, dayFirst: boolean): number {
  const isDayFirst = first > 12 || (dayFirst && second <= 12);
  return isDayFirst ? dateNumber(year, second, first) : dateNumber(year, first, second);
}

/** A date as the number YYYYMMDD, with zeros for the parts that it lacks, or -1. */
function parse(raw: Uint8Array, start: number, end: number, dayFirst: boolean): number {
  const count = scan(raw, start, end);
  if (count === 0) return -1;
  if (namedMonth) {
    if (count === 1) return widths[0] === 4 ? dateNumber(numbers[0], namedMonth, 0) : -1;
    return widths[0] === 4
      ? dateNumber(numbers[0], namedMonth, numbers[1])
      : dateNumber(fullYear(1), namedMonth, numbers[0]);
  }
  if (widths[0] >= 8) {
    const digits = numbers[0];
    const tail = digits % 10_000;
    if (tail < 1800 || tail > 2099 || digits >= 32_000_000) return digits;
    const [first, second] = [Math.floor(digits / 1_000_000), Math.floor(digits / 10_000) % 100];
    return Math.min(first, second) <= 12 && second <= 31 ? yearLast(first, second, tail, dayFirst) : digits;
  }
  if (widths[0] === 4) return dateNumber(numbers[0], count > 1 ? numbers[1] : 0, count > 2 ? numbers[2] : 0);
  if (count === 2 && widths[1] === 4) return dateNumber(numbers[1], numbers[0], 0);
  if (count < 3) return -1;
  return numbers[0] > 31
    ? dateNumber(fullYear(0), numbers[1], numbers[2])
    : yearLast(numbers[0], numbers[1], fullYear(2), dayFirst);
}

/** 1 if the value can only have its day before its month, -1 if only after, and otherwise 0. */
export function dayOrderVote(raw: Uint8Array, start: number, end: number): number {
  if (scan(raw, start, end) < 3 || widths[0] > 2) return 0;
  return Number(numbers[0] > 12) - Number(numbers[1] > 12);
}

export function writeDate(date: number, out: Uint8Array, at: number): number {
  let rest = date;
  for (let i = 7; i >= 0; i--) {
    const tens = (rest / 10) | 0;
    out[at + i] = ZERO + rest - tens * 10;
    rest = tens;
  }
  return at + 8;
}

/** Any spelling of a date as YYYYMMDD. `dayFirst` settles `03/04/1985`. What is no date is kept as a code. */
export function date(dayFirst: boolean): Normalizer {
  return (raw, start, end, out, at) => {
    const parsed = parse(raw, start, end, dayFirst);
    if (parsed < 0) return postcode(raw, start, end, out, at);
    return parsed === 0 ? at : writeDate(parsed, out, at);
  };
}
