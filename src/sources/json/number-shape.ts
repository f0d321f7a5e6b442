import type { Column } from "../../core/table.js";
import type { Field } from "./field.js";
import { isExponentMark, MINUS, POINT } from "./syntax.js";

const DECIMAL_DIGITS = 38;
const LARGEST_INTEGER = "9223372036854775807";

/** Widens the field's digit counts to hold the number in this range of bytes. */
export function measureNumber(field: Field, bytes: Buffer, from: number, end: number): void {
  const start = bytes[from] === MINUS ? from + 1 : from;
  let point = -1;
  let at = start;
  for (; at < end && !isExponentMark(bytes[at]); at++) if (bytes[at] === POINT) point = at;
  let wholeDigits = (point < 0 ? at : point) - start;
  let scale = point < 0 ? 0 : at - point - 1;
  if (at < end) {
    const exponent = Number(bytes.toString("latin1", at + 1, end));
    wholeDigits += Math.max(0, exponent);
    scale -= exponent;
  }
  if (wholeDigits > field.wholeDigits) field.wholeDigits = wholeDigits;
  if (scale > field.scale) field.scale = scale;

  const isPlain = point < 0 && at === end;
  const fits =
    wholeDigits < LARGEST_INTEGER.length ||
    (wholeDigits === LARGEST_INTEGER.length && bytes.toString("latin1", start, end) <= LARGEST_INTEGER);
  if (!isPlain || !fits) field.allIntegers = false;
}

/** The type that holds every number of these fields exactly. Past 38 digits only text does. */
export function numberType(fields: readonly Field[]): Pick<Column, "type" | "scale"> {
  if (fields.every(({ allIntegers }) => allIntegers)) return { type: "integer" };
  const scale = Math.max(...fields.map((field) => field.scale));
  const wholeDigits = Math.max(...fields.map((field) => field.wholeDigits));
  return wholeDigits + scale <= DECIMAL_DIGITS ? { type: "decimal", scale } : { type: "text" };
}
