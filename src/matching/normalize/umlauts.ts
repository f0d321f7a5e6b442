import { SPACE } from "../hash.js";
import type { Normalizer } from "./normalizer.js";

/** Letters that are typed as `ae`, `oe`, `ue` or `ss` where the keyboard lacks them. */
export const UMLAUT = /[äöüøß]|[aou]\u0308/i;

const STREET_ENDINGS = ["strasse", "str"].map((ending) => Buffer.from(ending));

function endsWith(bytes: Uint8Array, start: number, end: number, ending: Uint8Array): boolean {
  return end - start > ending.length && ending.every((byte, i) => bytes[end - ending.length + i] === byte);
}

/**
 * For a column that has umlauts. They are already spelt without their dots, so dropping the `e` of `ae`, `oe` and `ue`
 * makes `Müller`, `Mueller` and `Muller` one name. `-straße` and `-str.` both become `-st`, as the word alone does.
 */
export function withUmlauts(normalize: Normalizer): Normalizer {
  return (raw, start, end, out, first) => {
    const stop = normalize(raw, start, end, out, first);
    let at = first;
    for (let i = first; i < stop; i++) {
      const before = at > first ? out[at - 1] : SPACE;
      const byte = out[i];
      if (byte !== 101 || (before !== 97 && before !== 111 && before !== 117)) out[at++] = byte;
      if ((byte !== 101 && byte !== 114) || (i + 1 < stop && out[i + 1] !== SPACE)) continue;
      for (const ending of STREET_ENDINGS) if (endsWith(out, first, at, ending)) at -= ending.length - 2;
    }
    return at;
  };
}
