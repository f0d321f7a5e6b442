import { type CountryCode, getCountryCallingCode, isSupportedCountry } from "libphonenumber-js/core";
import metadata from "libphonenumber-js/min/metadata";
import { copyBytes, isDigit } from "../hash.js";
import { ALPHANUMERIC } from "./ascii.js";
import type { Normalizer } from "./normalizer.js";

const PLUS = 43;
const ZERO = 48;
const CALLING_CODES = new Set(
  [...Object.keys(metadata.country_calling_codes), ...Object.keys(metadata.nonGeographic)].map(Number),
);

/** How many of the digits at `start` are a calling code. No code starts with another. */
function callingCodeLength(digits: Uint8Array, start: number, end: number): number {
  let code = 0;
  for (let length = 1; length <= 3 && start + length < end; length++) {
    code = code * 10 + digits[start + length - 1] - ZERO;
    if (CALLING_CODES.has(code)) return length;
  }
  return 0;
}

function startsWith(digits: Uint8Array, start: number, prefix: Uint8Array): boolean {
  for (let i = 0; i < prefix.length; i++) if (digits[start + i] !== prefix[i]) return false;
  return true;
}

/**
 * A number's national digits, without trunk prefix or extension. With a country, a foreign number keeps its calling
 * code; without one, no number does, since any national number may then be from anywhere.
 */
export function phone(country: string | undefined): Normalizer {
  const code = country?.toUpperCase() as CountryCode | undefined;
  const home =
    code && isSupportedCountry(code, metadata) ? Buffer.from(getCountryCallingCode(code, metadata)) : undefined;
  // These plans have ten national digits, and a trunk prefix other than 0.
  const trunk = home?.toString() === "7" ? 56 : 49;
  return (raw, start, end, out, first) => {
    let stop = first;
    let international = false;
    for (let i = start; i < end; i++) {
      const byte = raw[i];
      if (isDigit(byte)) out[stop++] = byte;
      else if (byte === PLUS && stop === first) international = true;
      else if (stop - first >= 7 && (ALPHANUMERIC[byte] !== 0 || byte === 35 || byte === 59)) break;
    }
    // A spreadsheet that took the number for a float leaves `.0` behind.
    if (end - start > 8 && raw[end - 2] === 46 && raw[end - 1] === ZERO && stop - first === end - start - 1) stop--;
    if (stop - first < 4) return first;
    let from = first;
    if (!international && stop - first > 10 && out[first] === ZERO && out[first + 1] === ZERO) {
      international = true;
      from += 2;
    }
    let at = first;
    if (international) {
      const length = callingCodeLength(out, from, stop);
      if (home !== undefined && !startsWith(out, from, home)) at = copyBytes(out, from, from + length, out, at);
      from += length;
    } else if (stop - first === 11 && out[first] === trunk) from++;
    else if (home !== undefined && stop - first > 10 && startsWith(out, first, home)) from += home.length;
    if (out[from] === ZERO) from++;
    return from === at ? stop : copyBytes(out, from, stop, out, at);
  };
}
