import { copyBytes, find, hashBytes, hashText, isDigit, SPACE } from "../hash.js";
import { ALPHANUMERIC } from "./ascii.js";
import type { Normalizer } from "./normalizer.js";
import { GENERATIONS, ORGANISATION_WORDS, PLACE_WORDS, STREET_WORDS, TITLES, type WordList } from "./word-lists.js";

const APOSTROPHE = 39;
const BACKTICK = 96;
const COMMA = 44;
const DOT = 46;

/** A word list that is searched by bytes. */
class WordTable {
  private readonly replacements = new Map<number, Uint8Array>();
  /** By first letter, a bit for each length that a listed word has: most words need no look-up. */
  private readonly lengths = new Int32Array(128);

  constructor(list: WordList) {
    for (const [word, replacement] of Object.entries(list)) {
      this.replacements.set(hashText(word) >> 1, Buffer.from(replacement));
      this.lengths[word.charCodeAt(0)] |= 1 << word.length;
    }
  }

  get(bytes: Uint8Array, start: number, end: number): Uint8Array | undefined {
    if ((this.lengths[bytes[start]] & (1 << (end - start))) === 0) return undefined;
    return this.replacements.get(hashBytes(bytes, start, end) >> 1);
  }
}

/** Writes lower-case words with one space between them. `silent` is a mark that does not end a word. */
function writeWords(
  table: WordTable,
  silent: number,
  raw: Uint8Array,
  start: number,
  end: number,
  out: Uint8Array,
  first: number,
): number {
  let at = first;
  let word = first;
  for (let i = start; i <= end; i++) {
    const byte = i < end ? raw[i] : SPACE;
    const letter = ALPHANUMERIC[byte];
    if (letter !== 0) out[at++] = letter;
    else if (at > word && byte !== APOSTROPHE && byte !== BACKTICK && byte !== silent) {
      const replacement = table.get(out, word, at);
      if (replacement !== undefined) at = copyBytes(replacement, 0, replacement.length, out, word);
      if (at > word) out[at++] = SPACE;
      word = at;
    }
  }
  return at > first ? at - 1 : first;
}

const NO_WORDS = new WordTable({});

/** Lower-case words, with those on the list replaced. A value made only of dropped words keeps them. */
function words(list: WordList, options: { readonly joinDots?: boolean } = {}): Normalizer {
  const table = new WordTable(list);
  const silent = options.joinDots ? DOT : APOSTROPHE;
  return (raw, start, end, out, at) => {
    const stop = writeWords(table, silent, raw, start, end, out, at);
    return stop > at ? stop : writeWords(NO_WORDS, silent, raw, start, end, out, at);
  };
}

const titles = new WordTable(TITLES);

/** A whole name without titles, with `Family, Given` turned round. */
export const personName: Normalizer = (raw, start, end, out, first) => {
  const comma = find(raw, start, end, COMMA);
  let at = comma < end ? writeWords(titles, APOSTROPHE, raw, comma + 1, end, out, first) : first;
  const familyStart = at > first ? at + 1 : first;
  const stop = writeWords(titles, APOSTROPHE, raw, start, comma, out, familyStart);
  if (stop > familyStart) {
    if (at > first) out[at] = SPACE;
    at = stop;
  }
  return at;
};

const generations = new WordTable(GENERATIONS);

/** The generation that a name's last word gives, such as `Jr`; otherwise nothing. */
export const generation: Normalizer = (raw, start, end, out, at) => {
  let stop = end;
  while (stop > start && ALPHANUMERIC[raw[stop - 1]] === 0) stop--;
  let word = stop;
  while (word > start && ALPHANUMERIC[raw[word - 1]] !== 0) word--;
  if (word === start) return at;
  for (let i = word; i < stop; i++) out[at + i - word] = ALPHANUMERIC[raw[i]];
  const found = generations.get(out, at, at + stop - word);
  return found === undefined ? at : copyBytes(found, 0, found.length, out, at);
};

function isJoiner(byte: number): boolean {
  return byte === 45 || byte === DOT || byte === 47;
}

/** Free text as lower-case words. A run such as `TX-SR876/B`, which has a digit, is a code and stays one word. */
export const text: Normalizer = (raw, start, end, out, first) => {
  let at = first;
  for (let run = start; run < end; ) {
    let stop = run;
    let isCode = false;
    for (; stop < end && (ALPHANUMERIC[raw[stop]] !== 0 || isJoiner(raw[stop]) || raw[stop] === APOSTROPHE); stop++) {
      if (isDigit(raw[stop])) isCode = true;
    }
    for (let i = run; i <= stop; i++) {
      const letter = i < stop ? ALPHANUMERIC[raw[i]] : 0;
      const endsWord = i === stop || (!isCode && raw[i] !== APOSTROPHE);
      if (letter !== 0) out[at++] = letter;
      else if (endsWord && at > first && out[at - 1] !== SPACE) out[at++] = SPACE;
    }
    run = stop + 1;
  }
  return at > first ? at - 1 : first;
};
export const namePart = words(TITLES);
export const organisation = words(ORGANISATION_WORDS, { joinDots: true });
export const street = words(STREET_WORDS);
export const region = words(PLACE_WORDS, { joinDots: true });
export const city = words(PLACE_WORDS);
