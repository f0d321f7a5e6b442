const OPEN = 91;
const CLOSE = 93;
const QUOTE = 34;
const COMMA = 44;
const BACKSLASH = 92;

/** The byte ranges of the items that `splitAlternatives` last found: start, end, start, end and so on. */
export const itemRanges = new Uint32Array(32);

/** Splits a JSON array of texts or numbers and returns how many items it has, up to 16. Any other cell is one item. */
export function splitAlternatives(raw: Uint8Array, start: number, end: number): number {
  if (start === end) return 0;
  if (raw[start] !== OPEN || raw[end - 1] !== CLOSE) {
    itemRanges[0] = start;
    itemRanges[1] = end;
    return 1;
  }
  let length = 0;
  for (let at = start + 1; at < end - 1 && length < itemRanges.length; at++) {
    if (raw[at] <= 32 || raw[at] === COMMA) continue;
    const closer = raw[at] === QUOTE ? QUOTE : COMMA;
    if (closer === QUOTE) at++;
    const from = at;
    while (at < end - 1 && raw[at] !== closer) at += raw[at] === BACKSLASH ? 2 : 1;
    const isNull = closer === COMMA && raw[from] === 110 && at - from === 4;
    if (isNull || at === from) continue;
    itemRanges[length++] = from;
    itemRanges[length++] = Math.min(at, end - 1);
  }
  return length / 2;
}
