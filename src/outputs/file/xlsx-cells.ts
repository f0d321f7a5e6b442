import { DAY_MS } from "../../core/business-day.js";
import { EXACT_DIGITS, SERIAL_OF_1970 } from "../../core/spreadsheet.js";
import type { Column, ColumnType } from "../../core/table.js";

/** How the values of one type become cells. The functions take and return SQL. */
export interface CellType {
  readonly format: (column: Column) => string;
  /** True for a value that such a cell would change, and what to call such values. */
  readonly unfit?: { readonly test: (value: string) => string; readonly what: string };
  /** The cell's `t` attribute, where it is not a number. */
  readonly tag?: string;
  readonly stored: (value: string) => string;
}

const asText = (value: string): string => `CAST(${value} AS VARCHAR)`;

const LONG_NUMBERS: CellType["unfit"] = {
  test: (value) =>
    `abs(${value}) >= 1e${EXACT_DIGITS} OR length(trim(replace(${asText(value)}, '.', ''), '-0')) > ${EXACT_DIGITS}`,
  what: `numbers of more than ${EXACT_DIGITS} digits`,
};

/** Programs disagree on the days before March 1900, and Excel has no negative ones. */
const [FIRST_US, END_US] = [Date.UTC(1900, 2, 1), Date.UTC(10_000, 0, 1)].map((ms) => `${ms}000`);

const moment = (format: string): CellType => ({
  format: () => format,
  unfit: {
    test: (value) =>
      `NOT isfinite(${value}) OR epoch_us(${value}) < ${FIRST_US} OR epoch_us(${value}) >= ${END_US} OR epoch_us(${value}) % 1000 <> 0`,
    what: "dates outside March 1900 to 9999, or times finer than a millisecond",
  },
  stored: (value) => asText(`epoch_us(${value}) // 1000 / ${DAY_MS} + ${SERIAL_OF_1970}`),
});

/** Excel shows no more places than this. */
const MOST_PLACES = 30;

export const CELL_TYPES: Partial<Record<ColumnType, CellType>> = {
  integer: { format: () => "0", unfit: LONG_NUMBERS, stored: asText },
  decimal: {
    format: ({ scale = 0 }) => (scale > 0 ? `0.${"0".repeat(Math.min(scale, MOST_PLACES))}` : "0"),
    unfit: LONG_NUMBERS,
    stored: asText,
  },
  float: {
    format: () => "General",
    unfit: { test: (value) => `NOT isfinite(${value})`, what: "NaN or infinity" },
    stored: asText,
  },
  boolean: { format: () => "General", tag: "b", stored: (value) => asText(`CAST(${value} AS INTEGER)`) },
  date: moment("yyyy\\-mm\\-dd"),
  timestamp: moment("yyyy\\-mm\\-dd\\ hh:mm:ss"),
  timestamptz: moment('yyyy\\-mm\\-dd\\ hh:mm:ss"Z"'),
};

/** Keeps a cell text even after someone edits it. */
export const TEXT_FORMAT = "@";

/** XML cannot hold these, even as references. */
const UNWRITABLE = [...Array(32).keys(), 0xfffe, 0xffff].filter((code) => ![9, 10, 13].includes(code));

/** True for text that `escaped` would change. */
export function needsEscaping(text: string): string {
  return `regexp_matches(${text}, '[&<>\\x00-\\x08\\x0a-\\x1f\\x{fffe}\\x{ffff}]|_x')`;
}

/** Text for a `t` element, on one line. What would read as a `_x000D_` escape has its underscore escaped. */
export function escaped(text: string): string {
  const guard = (value: string): string => `regexp_replace(${value}, '_(x[0-9A-Fa-f]{4})', '_x005F_\\1', 'g')`;
  const swaps = [
    ...Object.entries({ "'&'": "&amp;", "'<'": "&lt;", "'>'": "&gt;", "chr(10)": "&#10;", "chr(13)": "&#13;" }),
    ...UNWRITABLE.map((code) => [`chr(${code})`, `_x${code.toString(16).toUpperCase().padStart(4, "0")}_`]),
  ];
  return swaps.reduce((value, [from, to]) => `replace(${value}, ${from}, '${to}')`, guard(text));
}
