// What a worksheet can hold.

export const SHEET_ROWS = 1_048_576;
export const SHEET_COLUMNS = 16_384;
/** In UTF-16 code units. */
export const CELL_LENGTH = 32_767;
/** Excel keeps this many significant digits of a number. */
export const EXACT_DIGITS = 15;

/** Dates are counts of days, and this is the count for 1 January 1970. */
export const SERIAL_OF_1970 = 25_569;

/** 0 as A, 26 as AA. */
export function columnLetters(position: number): string {
  const last = String.fromCharCode(65 + (position % 26));
  return position < 26 ? last : columnLetters(Math.floor(position / 26) - 1) + last;
}
