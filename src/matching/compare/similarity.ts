import { copyBytes, find, SPACE } from "../hash.js";

/** Longer values are compared by their first so many bytes, which bounds the cost of a pair. */
const MAX_LENGTH = 256;

/** For each byte, the positions at which the pattern has it. All zero between calls. */
const positions = new Int32Array(256);
const rows = [0, 1, 2].map(() => new Int32Array(MAX_LENGTH + 1));

/** Hyyrö's bit-parallel edit distance with transpositions, for a pattern `a` of 1 to 32 bytes. */
function shortDistance(bytes: Uint8Array, a: number, aEnd: number, b: number, bEnd: number): number {
  for (let i = a; i < aEnd; i++) positions[bytes[i]] |= 1 << (i - a);
  const last = 1 << (aEnd - a - 1);
  let distance = aEnd - a;
  let up = -1;
  let down = 0;
  let diagonal = 0;
  let previous = 0;
  for (let j = b; j < bEnd; j++) {
    const equal = positions[bytes[j]];
    const transposed = ((~diagonal & equal) << 1) & previous;
    diagonal = ((((equal & up) + up) | 0) ^ up) | equal | down | transposed;
    const right = down | ~(diagonal | up);
    const left = diagonal & up;
    if (right & last) distance++;
    else if (left & last) distance--;
    const shifted = (right << 1) | 1;
    up = (left << 1) | ~(diagonal | shifted);
    down = shifted & diagonal;
    previous = equal;
  }
  for (let i = a; i < aEnd; i++) positions[bytes[i]] = 0;
  return distance;
}

function longDistance(bytes: Uint8Array, a: number, aLength: number, b: number, bLength: number): number {
  for (let j = 0; j <= bLength; j++) rows[0][j] = j;
  for (let i = 1; i <= aLength; i++) {
    const row = rows[i % 3];
    const above = rows[(i + 2) % 3];
    const twoAbove = rows[(i + 1) % 3];
    row[0] = i;
    for (let j = 1; j <= bLength; j++) {
      const cost = bytes[a + i - 1] === bytes[b + j - 1] ? 0 : 1;
      row[j] = Math.min(above[j] + 1, row[j - 1] + 1, above[j - 1] + cost);
      const transposed =
        i > 1 && j > 1 && bytes[a + i - 1] === bytes[b + j - 2] && bytes[a + i - 2] === bytes[b + j - 1];
      if (transposed) row[j] = Math.min(row[j], twoAbove[j - 2] + 1);
    }
  }
  return rows[aLength % 3][bLength];
}

/** Insertions, deletions, substitutions and swaps of neighbours (optimal string alignment). */
export function editDistance(bytes: Uint8Array, a: number, aEnd: number, b: number, bEnd: number): number {
  while (a < aEnd && b < bEnd && bytes[a] === bytes[b]) {
    a++;
    b++;
  }
  while (a < aEnd && b < bEnd && bytes[aEnd - 1] === bytes[bEnd - 1]) {
    aEnd--;
    bEnd--;
  }
  const aLength = aEnd - a;
  const bLength = bEnd - b;
  if (aLength === 0 || bLength === 0) return aLength + bLength;
  if (aLength === 1 && bLength === 1) return 1;
  if (aLength <= 32) return shortDistance(bytes, a, aEnd, b, bEnd);
  if (bLength <= 32) return shortDistance(bytes, b, bEnd, a, aEnd);
  return longDistance(bytes, a, Math.min(aLength, MAX_LENGTH), b, Math.min(bLength, MAX_LENGTH));
}

const matchedInB = new Uint8Array(MAX_LENGTH);
const matches = new Uint8Array(MAX_LENGTH);

export function jaroWinkler(bytes: Uint8Array, a: number, aEnd: number, b: number, bEnd: number): number {
  const aLength = Math.min(aEnd - a, MAX_LENGTH);
  const bLength = Math.min(bEnd - b, MAX_LENGTH);
  if (aLength === 0 || bLength === 0) return aLength === bLength ? 1 : 0;
  const reach = Math.max(0, (Math.max(aLength, bLength) >> 1) - 1);
  for (let j = 0; j < bLength; j++) matchedInB[j] = 0;
  let count = 0;
  for (let i = 0; i < aLength; i++) {
    const byte = bytes[a + i];
    const stop = Math.min(bLength, i + reach + 1);
    for (let j = Math.max(0, i - reach); j < stop; j++) {
      if (bytes[b + j] !== byte || matchedInB[j] === 1) continue;
      matchedInB[j] = 1;
      matches[count++] = byte;
      break;
    }
  }
  if (count === 0) return 0;
  let outOfOrder = 0;
  for (let j = 0, next = 0; j < bLength; j++) if (matchedInB[j] === 1 && bytes[b + j] !== matches[next++]) outOfOrder++;
  const jaro = (count / aLength + count / bLength + (count - (outOfOrder >> 1)) / count) / 3;
  if (jaro <= 0.7) return jaro;
  let prefix = 0;
  while (prefix < 4 && prefix < aLength && prefix < bLength && bytes[a + prefix] === bytes[b + prefix]) prefix++;
  return jaro + prefix * 0.1 * (1 - jaro);
}

const sorted = new Uint8Array(2 * MAX_LENGTH + 2);
const wordStarts = new Int32Array(MAX_LENGTH);

function isBefore(bytes: Uint8Array, a: number, b: number, end: number): boolean {
  for (; ; a++, b++) {
    const first = a < end ? bytes[a] : SPACE;
    const second = b < end ? bytes[b] : SPACE;
    if (first !== second || first === SPACE) return first < second;
  }
}

function sortWords(bytes: Uint8Array, start: number, end: number, first: number): number {
  let count = 0;
  for (let word = start; word < end; word = find(bytes, word, end, SPACE) + 1) {
    if (bytes[word] === SPACE) continue;
    let place = count++;
    for (; place > 0 && isBefore(bytes, word, wordStarts[place - 1], end); place--)
      wordStarts[place] = wordStarts[place - 1];
    wordStarts[place] = word;
  }
  let at = first;
  for (let i = 0; i < count; i++) {
    if (i > 0) sorted[at++] = SPACE;
    at = copyBytes(bytes, wordStarts[i], find(bytes, wordStarts[i], end, SPACE), sorted, at);
  }
  return at;
}

const carries = new Uint8Array(MAX_LENGTH);

/** The length of the longest common subsequence, bit-parallel over 30 bytes of `a` at a time. */
function commonLength(bytes: Uint8Array, a: number, aEnd: number, b: number, bEnd: number): number {
  const mask = 2 ** 30 - 1;
  let length = 0;
  carries.fill(0, 0, bEnd - b);
  for (let from = a; from < aEnd; from += 30) {
    const to = Math.min(aEnd, from + 30);
    for (let i = from; i < to; i++) positions[bytes[i]] |= 1 << (i - from);
    let unmatched = mask;
    for (let j = b; j < bEnd; j++) {
      const hit = unmatched & positions[bytes[j]];
      const sum = unmatched + hit + carries[j - b];
      carries[j - b] = sum >>> 30;
      unmatched = (sum | (unmatched - hit)) & mask;
    }
    for (let i = from; i < to; i++) {
      positions[bytes[i]] = 0;
      length += 1 - ((unmatched >> (i - from)) & 1);
    }
  }
  return length;
}

/** How alike two values are, from 0 to 1, once the words of each are sorted. */
export function tokenSortRatio(bytes: Uint8Array, a: number, aEnd: number, b: number, bEnd: number): number {
  const middle = sortWords(bytes, a, Math.min(aEnd, a + MAX_LENGTH), 0);
  const end = sortWords(bytes, b, Math.min(bEnd, b + MAX_LENGTH), middle);
  return end === 0 ? 1 : (2 * commonLength(sorted, 0, middle, middle, end)) / end;
}
