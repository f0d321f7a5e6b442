import { OnefoldError } from "../../core/errors.js";
import type { ColumnType } from "../../core/table.js";
import { quoted } from "../../core/words.js";
import type { Dialect } from "../../engines/engine.js";
import { type Census, countOf } from "./census.js";
import {
  CERTAIN_LAYOUTS,
  DAY_FIRST,
  type DateLayout,
  layoutOfFormat,
  MONTH_FIRST,
  ORDER_SPELLINGS,
} from "./date-layouts.js";
import type { Declaration } from "./declarations.js";
import { COUNTERS, type Counter, ISO, isoOfCount, isoOfParts, partsOfText } from "./iso-text.js";
import { precisionWarning, type Reading, type Step, type TextReaderMaker } from "./reading.js";

/** The spellings that one column is read with. */
interface Spellings {
  readonly layouts: readonly DateLayout[];
  readonly counter?: Counter;
}

/** Unasked, only the days from 1927 to 2119 are taken for a spreadsheet's. */
const LIKELY_SERIAL: Counter = { ...COUNTERS.serial, pattern: "^[1-7]\\d{4}([.,]\\d+)?$" };

const BEYOND_MICROSECONDS = ":\\d\\d[.,]\\d{6}\\d*[1-9]";

function askForFormat({ name, type }: Declaration, fault: string, formats: readonly string[]): never {
  const choices = formats.map((format) => `${name}: { type: ${type}, format: ${format} }`);
  throw new OnefoldError("data", `${name}: ${fault} Under columns, write ${choices.join(" or ")}.`);
}

/** The formats that a date of three numbers could have, with its own separator. */
function formatsLike(example: string, year: string): string[] {
  const separator = /[-/.]/.exec(example)?.[0] ?? "/";
  const orders = /\d\W[a-z]{3}\W/i.test(example)
    ? [["DD", "MMM"]]
    : [
        ["DD", "MM"],
        ["MM", "DD"],
      ];
  return orders.map((order) => [...order, year].join(separator));
}

function orderOfColumn(census: Census, declaration: Declaration): DateLayout[] {
  const { dayFirst, monthFirst, symmetric, dotted, either, shortYear } = census;
  if (shortYear) {
    const fault = `${quoted(shortYear.example)} has a year of two digits, which is read as 1950 to 2049 once a format says where it is.`;
    askForFormat(declaration, fault, formatsLike(shortYear.example, "YY"));
  }
  if (dayFirst && monthFirst) {
    const fault = `${quoted(dayFirst.example)} has its day first, and ${quoted(monthFirst.example)} its month.`;
    askForFormat(declaration, fault, formatsLike(dayFirst.example, "YYYY"));
  }
  if (monthFirst) return [MONTH_FIRST];
  if (either && !dayFirst) {
    const fault = `the column does not settle whether ${quoted(either.example)} has its day or its month first.`;
    askForFormat(declaration, fault, formatsLike(either.example, "YYYY"));
  }
  // No country writes the month first with dots.
  return dayFirst || dotted || symmetric ? [DAY_FIRST] : [];
}

function spellingsOfColumn(census: Census, declaration: Declaration): Spellings {
  const certain = Object.entries(CERTAIN_LAYOUTS).flatMap(([name, layout]) => (census[name] ? [layout] : []));
  // A stray number among dates is a mistake, and not a day.
  const isSerial = countOf(census, "serial") * 2 >= countOf(census, ...Object.keys(census));
  return {
    layouts: [...certain, ...orderOfColumn(census, declaration)],
    counter: isSerial ? LIKELY_SERIAL : undefined,
  };
}

function spellingsOfFormat(format: string, column: string): Spellings {
  const counter = Object.hasOwn(COUNTERS, format.toLowerCase()) ? COUNTERS[format.toLowerCase()] : undefined;
  return { layouts: counter ? [] : [layoutOfFormat(format, column)], counter };
}

/** Casts ISO text. Only a format that names a time of day lets a date drop it. */
function castOfIso(type: ColumnType, dropsTime: boolean, dialect: Dialect): Step {
  const cast = (value: string, to: ColumnType): string => `TRY_CAST(${value} AS ${dialect.typeName({ type: to })})`;
  return (iso) => {
    const hasOffset = dialect.matches(iso, ":.*[-+Z]");
    if (type === "timestamptz") {
      const [instant, later] = [cast(iso, type), dialect.laterInstant?.(cast(iso, type))];
      return later ? `CASE WHEN ${hasOffset} THEN ${instant} ELSE ${later} END` : instant;
    }
    const wallTime = `CASE WHEN ${hasOffset} THEN ${cast(cast(iso, "timestamptz"), "timestamp")} ELSE ${cast(iso, "timestamp")} END`;
    if (type === "timestamp") return wallTime;
    if (dropsTime) return cast(wallTime, "date");
    return `CASE WHEN length(${iso}) <= 10 THEN ${cast(iso, "date")}
      WHEN ${dialect.matches(iso, "^.{10}.00:00:00(\\.0*)?([-+Z].*)?$")} THEN ${cast(`substr(${iso}, 1, 10)`, "date")} END`;
  };
}

function stepsOf({ layouts, counter }: Spellings, dialect: Dialect): Step[] {
  const direct = (text: string): string =>
    `CASE WHEN ${dialect.matches(text, ISO)} THEN ${text} ${counter ? `WHEN ${dialect.matches(text, counter.pattern)} THEN ${isoOfCount(text, counter, dialect)}` : ""} END`;
  if (layouts.length === 0) return [direct];
  return [
    (text) => partsOfText(text, layouts, dialect),
    (parts, text) =>
      `CASE WHEN ${parts} IS NULL THEN ${direct(text)} WHEN instr(${parts}, '|') = 0 THEN ${parts} ELSE ${isoOfParts(parts, dialect)} END`,
  ];
}

export const readDates: TextReaderMaker = (declaration, input, dialect) => {
  const { name, type = "date" } = declaration;
  // A value that was a date already has been written out as ISO.
  const format = /^(date|time)/.test(input.type) ? undefined : declaration.format;
  const given = format === undefined ? undefined : spellingsOfFormat(format, name);
  const certain = Object.fromEntries(Object.entries(CERTAIN_LAYOUTS).map(([key, { pattern }]) => [key, pattern]));
  const spellings = given ? {} : { iso: ISO, serial: LIKELY_SERIAL.pattern, ...ORDER_SPELLINGS, ...certain };
  const measures = (text: string): string[] => [
    `CASE WHEN ${dialect.matches(text, BEYOND_MICROSECONDS)} THEN 1 ELSE 0 END`,
  ];
  return {
    question:
      given && type === "date"
        ? undefined
        : { spellings: given ? { fine: BEYOND_MICROSECONDS } : spellings, measures, isRepetitive: type === "date" },
    settle(census): Reading {
      const fine = Object.values(census).find((seen) => seen?.most[0]);
      const dropsTime = /h|unix|serial/i.test(declaration.format ?? "");

      return {
        steps: [
          ...stepsOf(given ?? spellingsOfColumn(census, declaration), dialect),
          castOfIso(type, dropsTime, dialect),
        ],
        expected: `a ${type === "date" ? "date" : "date and time"}${format ? ` in the format ${format}` : ""}`,
        causes: [
          ...(type === "date" && !dropsTime
            ? [
                [
                  "\\d:\\d\\d|^\\d{5}[.,]\\d",
                  "is not a date alone. For times of day, declare the column as timestamp",
                ] as const,
              ]
            : []),
          ["^(\\d{10}|\\d{13})$", "is not a date. For a count since 1970, set format to unix or unixMillis"],
          [
            ":\\d\\d.* [A-Z]{1,3}[SD]T$",
            "names its time zone by an abbreviation, which could mean several. Use an offset such as -05:00",
          ],
        ],
        warning: fine && precisionWarning(name),
      };
    },
  };
};
