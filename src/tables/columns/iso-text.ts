import type { Dialect } from "../../engines/engine.js";
import { type DateLayout, PARTS, type Part } from "./date-layouts.js";
import { monthOfName } from "./month-names.js";

// Every spelling of a moment is first rewritten as ISO 8601, the only one that the engines cast alike.

export const ISO =
  "^[1-9]\\d{3}-\\d\\d-\\d\\d([T ]([01]\\d|2[0-3]):[0-5]\\d:[0-5]\\d(\\.\\d{1,6})?(Z|[-+][01]\\d(:[0-5]\\d)?)?)?$";

/** Two-digit years below this are in the 2000s. */
const CENTURY_PIVOT = 50;

/** A count of time since a fixed moment. */
export interface Counter {
  readonly pattern: string;
  readonly start: string;
  /** From the count, as an exact decimal. */
  seconds(count: string): string;
  readonly zone: "" | "Z";
}

export const COUNTERS: Readonly<Record<string, Counter>> = {
  // A spreadsheet's fraction of a day is a float, good to the second. Before day 61 it counts a 29 February 1900.
  serial: {
    pattern: "^(6[1-9]|[7-9]\\d|[1-9]\\d{2,5})([.,]\\d+)?$",
    start: "1899-12-30",
    seconds: (days) => `round(${days} * 86400)`,
    zone: "",
  },
  unix: {
    pattern: "^-?\\d{1,10}(\\.\\d{1,6})?$",
    start: "1970-01-01",
    seconds: (seconds) => seconds,
    zone: "Z",
  },
  unixmillis: {
    pattern: "^-?\\d{1,13}(\\.\\d{1,3})?$",
    start: "1970-01-01",
    seconds: (millis) => `${millis} * 0.001`,
    zone: "Z",
  },
};

export function isoOfCount(text: string, counter: Counter, dialect: Dialect): string {
  const type = { type: "timestamp" } as const;
  const count = `TRY_CAST(replace(${text}, ',', '.') AS DECIMAL(24, 10))`;
  const micros = `CAST(${counter.seconds(count)} * 1000000 AS BIGINT)`;
  // An interval can be multiplied by 32 bits at most, so whole minutes and the rest are added apart.
  const minutes = `CAST((${micros} - ${micros} % 60000000) / 60000000 AS INT)`;
  const moment = `(CAST('${counter.start}' AS ${dialect.typeName(type)}) + ${minutes} * INTERVAL 1 MINUTE
    + CAST(${micros} % 60000000 AS INT) * INTERVAL 1 MICROSECOND)`;
  return `${dialect.asText(moment, type)} || '${counter.zone}'`;
}

/**
 * The text's parts in the order of `PARTS` with `|` between them, by the first layout that it has.
 * A date of three numbers needs no more work, and comes as `2026-3-7` at once.
 */
export function partsOfText(text: string, layouts: readonly DateLayout[], dialect: Dialect): string {
  const cases = layouts.flatMap(({ pattern, parts, dateAlone }) => {
    const groups = PARTS.map((part) => (parts.includes(part) ? `$${parts.indexOf(part) + 1}` : ""));
    const rewrite = (from: string, to: string): string =>
      `WHEN ${dialect.matches(text, from)} THEN ${dialect.replaceAll(text, from, to)}`;
    return [
      ...(dateAlone ? [rewrite(dateAlone, groups.slice(0, 3).join("-"))] : []),
      rewrite(pattern, groups.join("|")),
    ];
  });
  return `CASE ${cases.join(" ")} END`;
}

export function isoOfParts(parts: string, { matches }: Dialect): string {
  const part = (name: Part): string => `split_part(${parts}, '|', ${PARTS.indexOf(name) + 1})`;
  const twoDigits = (digits: string): string => `right('00' || ${digits}, 2)`;
  const [year, month, hour] = [part("year"), part("month"), `CAST('0' || ${part("hour")} AS INT)`];
  const date = `CASE WHEN length(${year}) = 4 THEN ${year} WHEN ${year} < '${CENTURY_PIVOT}' THEN '20' || ${year} ELSE '19' || ${year} END
    || '-' || CASE WHEN length(${month}) < 3 THEN ${twoDigits(month)} ELSE ${monthOfName(month)} END
    || '-' || ${twoDigits(`coalesce(nullif(${part("day")}, ''), '1')`)}`;
  const hourOfDay = `CASE lower(${part("meridiem")}) WHEN '' THEN ${hour} WHEN 'p' THEN nullif(${hour}, 0) % 12 + 12
    ELSE CASE WHEN ${hour} <= 12 THEN ${hour} % 12 END END`;
  const time = `'T' || ${twoDigits(`CAST(${hourOfDay} AS STRING)`)} || ':' || ${twoDigits(part("minute"))} || ':' || ${twoDigits(part("second"))}
    || '.' || substr(${part("fraction")} || '0', 1, 6) || CASE WHEN ${matches(parts, "(?i)[zct]$")} THEN 'Z' ELSE ${part("offset")} END`;
  return `${date} || CASE WHEN right(${parts}, 6) = '||||||' THEN '' ELSE ${time} END`;
}
