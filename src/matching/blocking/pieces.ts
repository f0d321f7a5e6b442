import { find, hashBytes, SPACE } from "../hash.js";
import type { ComparedKind } from "../kinds.js";

const WORDY: readonly ComparedKind[] = ["text", "orgName", "personName", "modelCode"];
const FRAGMENTED: readonly ComparedKind[] = [...WORDY, "givenName", "familyName", "address"];
const FRAGMENT_LENGTH = 4;

/** The hashes that `readPieces` last found. */
export const pieces = new Int32Array(192);

/** Whether records are paired on parts of this kind's values, and not on whole values alone. */
export function hasPieces(kind: ComparedKind, fragments: boolean): boolean {
  return (fragments ? FRAGMENTED : WORDY).includes(kind);
}

/** Finds a value's words and, if asked, the start and end of each, and returns how many there are. */
export function readPieces(bytes: Uint8Array, start: number, end: number, fragments: boolean): number {
  let count = 0;
  for (let word = start; word < end && count + 3 <= pieces.length; ) {
    const stop = find(bytes, word, end, SPACE);
    if (stop - word > 1) pieces[count++] = hashBytes(bytes, word, stop);
    if (fragments && stop - word > FRAGMENT_LENGTH) {
      pieces[count++] = hashBytes(bytes, word, word + FRAGMENT_LENGTH);
      pieces[count++] = hashBytes(bytes, stop - FRAGMENT_LENGTH, stop);
    }
    word = stop + 1;
  }
  return count;
}
