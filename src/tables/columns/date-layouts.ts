import { OnefoldError } from "../../core/errors.js";

export const PARTS = ["year", "month", "day", "hour", "minute", "second", "fraction", "meridiem", "offset"] as const;

export type Part = (typeof PARTS)[number];

/** A way of writing a moment: a regular expression that RE2 and Java read alike, and the part that each group holds. */
export interface DateLayout {
  readonly pattern: string;
  readonly parts: readonly Part[];
  /** The pattern less its optional time, where that leaves a full year, a month and a day in digits. */
  readonly dateAlone?: string;
}

const SPACE = "[ \u00a0\u202f]";
const WEEKDAY = "(?:mo|tu|we|th|fr|sa|su)[a-z]*\\.?";
const MERIDIEM = `${SPACE}?([ap])\\.?${SPACE}?m\\.?`;
const OFFSET = " ?(?:utc|gmt)?(z|utc|gmt|[-+][01]\\d(?::?[0-5]\\d)?)";
/** What Go, JavaScript and Java print after an offset. */
const ZONE_NAME = "(?: [a-z]{3,4}| \\([^)]*\\)|\\[[^\\]]*\\])?";

/** Pieces of a layout, written as a regular expression in which `<part>` is a group. */
const GROUPS: Readonly<Record<string, readonly [pattern: string, ...parts: Part[]]>> = {
  year: ["([1-9]\\d{3}|0001)", "year"],
  shortYear: ["(\\d\\d)", "year"],
  month: ["(1[0-2]|0?[1-9])", "month"],
  month2: ["(1[0-2]|0[1-9])", "month"],
  monthName: ["(\\p{L}{3,10})\\.?", "month"],
  day: ["([12]\\d|3[01]|0?[1-9])", "day"],
  day2: ["([12]\\d|3[01]|0[1-9])", "day"],
  hour: ["(2[0-3]|[01]?\\d)", "hour"],
  hour2: ["(2[0-3]|[01]\\d)", "hour"],
  minute: ["([0-5]\\d)", "minute"],
  second: ["([0-5]\\d)(?:[.,](\\d+))?", "second", "fraction"],
  meridiem: [MERIDIEM, "meridiem"],
  offset: [OFFSET, "offset"],
};

const ZONE = `(?:<offset>${ZONE_NAME})?`;
const TIME = `(?:(?:t|_|,?${SPACE}+|,? at | - )<hour>[:.]<minute>(?:[:.]<second>)?(?:<meridiem>)?${ZONE})?`;
const ORDINAL = "(?:st|nd|rd|th)?";
const AFTER_WEEKDAY = `(?:${WEEKDAY},? +)?`;

function layout(written: string): DateLayout {
  const group = /<(\w+)>/g;
  const compile = (pieces: string): string => `(?i)^${pieces.replace(group, (_, name: string) => GROUPS[name][0])}$`;
  const parts = [...written.matchAll(group)].flatMap(([, name]) => GROUPS[name].slice(1) as Part[]);
  const isNumeric = written.endsWith(TIME) && parts.includes("day") && !/<(shortYear|monthName)>/.test(written);
  return {
    pattern: compile(written),
    parts,
    dateAlone: isNumeric ? compile(written.slice(0, -TIME.length)) : undefined,
  };
}

const SEPARATOR = "(?:[-/]|\\. ?)";

/** Layouts that can be read in only one way. */
export const CERTAIN_LAYOUTS: Readonly<Record<string, DateLayout>> = {
  yearFirst: layout(`<year>(?:${SEPARATOR}|[年년] ?)<month>(?:${SEPARATOR}|[月월] ?)<day>[.日일]?${TIME}`),
  compact: layout(`<year><month2><day2>(?:[t _]?<hour2>:?<minute>(?::?<second>)?${ZONE})?`),
  dayThenName: layout(
    `${AFTER_WEEKDAY}<day>${ORDINAL}(?: of | de |[-/. ] ?)?<monthName>(?: de |[-/, ] ?)?<year>${TIME}`,
  ),
  nameThenDay: layout(`${AFTER_WEEKDAY}<monthName>[-/ ] ?<day>${ORDINAL}[-/, ] ?<year>${TIME}`),
  yearThenName: layout(`<year>[-/ ]<monthName>[-/ ]<day>${TIME}`),
};

export const DAY_FIRST = layout(`${AFTER_WEEKDAY}<day>${SEPARATOR}<month>${SEPARATOR}<year>${TIME}`);
export const MONTH_FIRST = layout(`${AFTER_WEEKDAY}<month>${SEPARATOR}<day>${SEPARATOR}<year>${TIME}`);

const SMALL = "(?:1[0-2]|0?[1-9])";
const LARGE = "(?:1[3-9]|2\\d|3[01])";
const numeric = (start: string, year: string = "\\d{4}"): string =>
  `(?i)^${AFTER_WEEKDAY}(?:${start})${SEPARATOR}${year}(?:\\D|$)`;

/** What a date of three numbers tells about the order of its day and month. */
export const ORDER_SPELLINGS = {
  dayFirst: numeric(`${LARGE}${SEPARATOR}${SMALL}`),
  monthFirst: numeric(`${SMALL}${SEPARATOR}${LARGE}`),
  symmetric: numeric(Array.from({ length: 12 }, (_, at) => `0?${at + 1}${SEPARATOR}0?${at + 1}`).join("|")),
  dotted: numeric(`${SMALL}\\. ?${SMALL}`),
  either: numeric(`${SMALL}${SEPARATOR}${SMALL}`),
  shortYear: numeric(`(?:${SMALL}|${LARGE})${SEPARATOR}(?:${SMALL}|[a-z]{3})|${SMALL}${SEPARATOR}${LARGE}`, "\\d\\d"),
};

const STRPTIME: Readonly<Record<string, string>> = {
  Y: "YYYY",
  y: "YY",
  m: "MM",
  b: "MMM",
  B: "MMM",
  d: "DD",
  e: "DD",
  H: "HH",
  I: "HH",
  M: "mm",
  S: "ss",
  f: "SSS",
  p: "A",
  z: "Z",
  a: "ddd",
  A: "ddd",
};

const TOKEN = /\[[^\]]*\]|'[^']*'|y+|m+|d+o?|e{3,4}|h+|s+(?:[.,]s+|[.,]f+)?| ?(?:am\/pm|a|tt)| ?(?:z+|x+)| +|./giu;

function pieceOf(token: string, afterHour: boolean, isPacked: boolean): string | undefined {
  const letter = token.trim()[0]?.toLowerCase();
  const width = isPacked ? "2" : "";
  if (letter === "y") return token.length === 2 ? "<shortYear>" : "<year>";
  if (letter === "m" && token.length > 2) return "<monthName>";
  if (letter === "m") return afterHour ? "<minute>" : `<month${width}>`;
  if (letter === "e" || /^d{3}/i.test(token)) return "\\p{L}+\\.?";
  if (letter === "d") return `<day${width}>${ORDINAL}`;
  if (letter === "h") return `<hour${width}>`;
  if (letter === "s") return "<second>";
  if (letter === "a" || /tt/i.test(token)) return "<meridiem>";
  if (letter === "z" || letter === "x") return "<offset>";
  if (!letter) return `${SPACE}+`;
  if (/^[a-su-z]/i.test(token)) return undefined;
  return token.replace(/^[['](.*)[\]']$/, "$1").replace(/[\\^$.*+?()[\]{}|<>]/g, "\\$&");
}

/** The layout of a `format` such as `MM/DD/YYYY`. Case does not matter: an M just after the hour is the minute. */
export function layoutOfFormat(format: string, column: string): DateLayout {
  const tokens = format.replace(/%-?(\w)/g, (whole, code: string) => STRPTIME[code] ?? whole).match(TOKEN) ?? [];
  const isNumber = (token: string = ""): boolean => /^([yhs]|[md]{1,2}$)/i.test(token);
  const pieces = tokens.map((token, at) => {
    const afterHour = /^h/i.test(tokens.slice(0, at).findLast(isNumber) ?? "");
    return pieceOf(token, afterHour, isNumber(tokens[at - 1]) || isNumber(tokens[at + 1]));
  });
  const written = pieces.join("");
  const result = layout(written.includes("<hour") ? written : written + TIME);
  const { parts } = result;
  if (
    pieces.includes(undefined) ||
    !parts.includes("year") ||
    !parts.includes("month") ||
    new Set(parts).size < parts.length
  ) {
    throw new OnefoldError(
      "usage",
      `columns.${column}: the format ${format} is not understood. Write it like DD/MM/YYYY or MMM D, YYYY hh:mm:ss A, or as serial, unix or unixMillis.`,
    );
  }
  return result;
}
