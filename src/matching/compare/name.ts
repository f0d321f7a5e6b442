import { find, hashBytes, hashText, SPACE, sameBytes } from "../hash.js";
import { NICKNAMES } from "../normalize/word-lists.js";
import { type Grader, levels, type Scale } from "./scale.js";
import { editDistance, jaroWinkler } from "./similarity.js";

export const NAME_SCALE: Scale = {
  levels: levels(
    ["equal", 0.76, 1],
    ["one edit", 0.09, 1],
    ["nickname", 0.02, 0.3],
    ["part of the other", 0.035, 0.5],
    ["close", 0.035, 2],
    ["initial", 0.02, 2],
    ["loose", 0.015, 10],
    ["different", 0.025, 0],
  ),
  agreeing: 5,
};
const [ONE_EDIT, NICKNAME, PART, CLOSE, INITIAL, LOOSE, DIFFERENT] = [1, 2, 3, 4, 5, 6, 7];

/** A name as it is, and as a column with umlauts has it. */
const spellings = (name: string): string[] => [name, name.replace(/(?<=[aou])e+/g, "")];

/** By a name's hash, the lines of the nickname list that have it. */
const nicknameLines = new Map<number, number[]>();
for (const [line, names] of NICKNAMES.entries()) {
  for (const key of new Set(names.flatMap(spellings).map((name) => hashText(name) >> 1)))
    nicknameLines.set(key, [...(nicknameLines.get(key) ?? []), line]);
}

/** By its first two letters, whether a name may be on the list, which spares most names the look-up. */
const mayBeListed = new Uint8Array(1024);
const opening = (bytes: Uint8Array, at: number): number => ((bytes[at] & 31) << 5) | (bytes[at + 1] & 31);
for (const name of NICKNAMES.flat().flatMap(spellings)) mayBeListed[opening(Buffer.from(name), 0)] = 1;

function areNicknames(bytes: Uint8Array, a: number, aEnd: number, b: number, bEnd: number): boolean {
  if ((mayBeListed[opening(bytes, a)] & mayBeListed[opening(bytes, b)]) === 0) return false;
  const first = nicknameLines.get(hashBytes(bytes, a, find(bytes, a, aEnd, SPACE)) >> 1);
  if (first === undefined) return false;
  const second = nicknameLines.get(hashBytes(bytes, b, find(bytes, b, bEnd, SPACE)) >> 1);
  return second !== undefined && second !== first && first.some((line) => second.includes(line));
}

/** Whether each word of `a` starts a word of `b`, in order, as `john p` does in `john paul`. */
function abbreviates(bytes: Uint8Array, a: number, aEnd: number, b: number, bEnd: number): boolean {
  let word = a;
  for (let other = b; other < bEnd && word < aEnd; other = find(bytes, other, bEnd, SPACE) + 1) {
    let length = 0;
    while (
      word + length < aEnd &&
      bytes[word + length] !== SPACE &&
      other + length < bEnd &&
      bytes[word + length] === bytes[other + length]
    )
      length++;
    if (word + length === aEnd || bytes[word + length] === SPACE) word += length + 1;
  }
  return word >= aEnd;
}

function gradeShortAndLong(
  bytes: Uint8Array,
  a: number,
  aEnd: number,
  b: number,
  bEnd: number,
  isGiven: boolean,
): number {
  const shorter = aEnd - a;
  const longer = bEnd - b;
  if (shorter === 1) return bytes[a] === bytes[b] ? INITIAL : DIFFERENT;
  const edits = editDistance(bytes, a, aEnd, b, bEnd);
  if (edits === 1 && longer > 2) return ONE_EDIT;
  if (isGiven && areNicknames(bytes, a, aEnd, b, bEnd)) return NICKNAME;
  if (edits === longer - shorter && abbreviates(bytes, a, aEnd, b, bEnd))
    return bytes[a + 1] === SPACE ? INITIAL : PART;
  if (edits === 2 && longer >= 6) return CLOSE;
  if (isGiven && bytes[a] === bytes[b]) {
    const aWord = find(bytes, a, aEnd, SPACE);
    const bWord = find(bytes, b, bEnd, SPACE);
    if (sameBytes(bytes, a, aWord, b, bWord)) return CLOSE;
    if (aWord === a + 1 || bWord === b + 1) return INITIAL;
  }
  if (edits > longer - shorter + (shorter >> 1) + 1) return DIFFERENT;
  const similarity = jaroWinkler(bytes, a, aEnd, b, bEnd);
  if (similarity >= 0.89) return CLOSE;
  return similarity >= 0.8 || (edits === 2 && longer >= 4) ? LOOSE : DIFFERENT;
}

function nameGrader(isGiven: boolean): Grader {
  return (bytes, a, aEnd, b, bEnd) =>
    aEnd - a <= bEnd - b
      ? gradeShortAndLong(bytes, a, aEnd, b, bEnd, isGiven)
      : gradeShortAndLong(bytes, b, bEnd, a, aEnd, isGiven);
}

export const gradeGivenName = nameGrader(true);
export const gradeName = nameGrader(false);
