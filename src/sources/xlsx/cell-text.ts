import { format } from "numfmt";
import { DAY_MS } from "../../core/business-day.js";
import { EXACT_DIGITS, SERIAL_OF_1970 } from "../../core/spreadsheet.js";
import type { CellStyle } from "./cell-style.js";

const DAYS_FROM_1900_TO_1904 = 1462;
/** Excel counts a 29 February 1900, which never was. */
const FALSE_LEAP_DAY = 60;
const SERIAL_OF_YEAR_10000 = 2_958_466;
const SERIAL_OF_YEAR_1 = -693_593;

/** A rounding to Excel's 15 digits that leaves no more than these has only removed the noise of binary arithmetic. */
const MEANT_DIGITS = 12;

const PLAIN_NUMBER = /^-?(0|[1-9]\d*)(\.\d*[1-9])?$/;

function significantDigits(number: string): number {
  return number.replace(/e.*|\D/gi, "").replace(/^0+|0+$/g, "").length;
}

function withoutExponent(number: number): string {
  const [, sign, first, rest = "", exponent] = /^(-?)(\d)(?:\.(\d+))?e([-+]\d+)$/.exec(String(number)) ?? [];
  if (!exponent) return String(number);
  const places = Number(exponent);
  return sign + (places < 0 ? `0.${"0".repeat(-places - 1)}${first}${rest}` : (first + rest).padEnd(places + 1, "0"));
}

/** The number as it was typed: files hold 0.1 + 0.2 as 0.30000000000000004, and 1.1 as 1.1000000000000001. */
function numberText(stored: string): string {
  if (PLAIN_NUMBER.test(stored) && (stored.length <= EXACT_DIGITS || !stored.includes("."))) return stored;
  const number = Number(stored);
  const shown = number.toPrecision(EXACT_DIGITS);
  const isNoise = !Number.isInteger(number) && significantDigits(shown) <= MEANT_DIGITS;
  return withoutExponent(isNoise ? Number(shown) : number);
}

/** Whether this is a long number, such as a card's, whose last digits a spreadsheet has replaced. */
export function hasLostDigits(stored: string): boolean {
  const number = Math.abs(Number(stored));
  if (!(number >= 10 ** EXACT_DIGITS)) return false;
  const digits = significantDigits(stored);
  // Only a program that wrote the file itself leaves more than 15 digits, and then they may be exact.
  if (digits > EXACT_DIGITS) return !PLAIN_NUMBER.test(stored) && !Number.isSafeInteger(number);
  return digits > MEANT_DIGITS;
}

function clockText(ms: number): string {
  const hours = String(Math.floor(Math.abs(ms) / 3_600_000)).padStart(2, "0");
  return `${ms < 0 ? "-" : ""}${hours}${new Date(Math.abs(ms)).toISOString().slice(13, -1).replace(".000", "")}`;
}

/** ISO text, to the millisecond as in Excel. A time of day is kept even where the format hides it. */
function dateText(serial: number, kind: CellStyle["kind"], from1904: boolean): string {
  const ms = Math.round(serial * DAY_MS);
  if (kind === "duration" || (kind === "time" && serial < 1)) return clockText(ms);
  const day = Math.floor(ms / DAY_MS);
  if (!from1904 && (day === 0 || day === FALSE_LEAP_DAY)) return day === 0 ? "1900-01-00" : "1900-02-29";
  const shift = from1904 ? DAYS_FROM_1900_TO_1904 : Number(day > 0 && day < FALSE_LEAP_DAY);
  const iso = new Date(ms + (shift - SERIAL_OF_1970) * DAY_MS).toISOString();
  if (kind === "date" && ms % DAY_MS === 0) return iso.slice(0, 10);
  return iso.slice(0, iso.endsWith(".000Z") ? 19 : -1) + (kind === "instant" ? "Z" : "");
}

/** A numeric cell as a clean CSV would have it: never rounded to what it shows, and without currency or thousands. */
export function numericText(stored: string, style: CellStyle, from1904: boolean): string {
  const number = Number(stored);
  if (!Number.isFinite(number)) return stored;
  if (style.kind === "code") {
    return Number.isSafeInteger(number) && number >= 0 ? format(style.pattern, number).trim() : numberText(stored);
  }
  if (style.kind !== "number") {
    const isDay = number >= SERIAL_OF_YEAR_1 && number < SERIAL_OF_YEAR_10000;
    return isDay ? dateText(number, style.kind, from1904) : numberText(stored);
  }
  const text = numberText(stored);
  if (style.decimals === 0) return text;
  const pointed = text.includes(".") ? text : `${text}.`;
  return pointed.padEnd(pointed.indexOf(".") + 1 + style.decimals, "0");
}
