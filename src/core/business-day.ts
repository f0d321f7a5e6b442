import { OnefoldError } from "./errors.js";
import { quoted } from "./words.js";

export const DAY_MS = 86_400_000;

export function requireDate(text: string, setting: string): string {
  const time = /^\d{4}-\d\d-\d\d$/.test(text) ? Date.parse(text) : Number.NaN;
  if (!Number.isNaN(time) && new Date(time).toISOString().startsWith(text)) return text;
  throw new OnefoldError("usage", `${setting} is ${quoted(text)}, which is not a date. Write it as YYYY-MM-DD.`);
}

/** Calendar arithmetic, which daylight saving cannot disturb. */
export function addDays(date: string, days: number): string {
  return new Date(Date.parse(date) + days * DAY_MS).toISOString().slice(0, 10);
}

const formats = new Map<string, Intl.DateTimeFormat>();

/** What a clock in `timezone` shows at `instant`, as `YYYY-MM-DD HH:MM:SS`. */
export function wallTime(timezone: string, instant: Date): string {
  if (timezone === "UTC") return instant.toISOString().slice(0, 19).replace("T", " ");
  const two = "2-digit";
  const format =
    formats.get(timezone) ??
    new Intl.DateTimeFormat("en", {
      timeZone: timezone,
      hourCycle: "h23",
      year: "numeric",
      month: two,
      day: two,
      hour: two,
      minute: two,
      second: two,
    });
  formats.set(timezone, format);
  const parts = Object.fromEntries(format.formatToParts(instant).map(({ type, value }) => [type, value]));
  return `${parts.year}-${parts.month}-${parts.day} ${parts.hour}:${parts.minute}:${parts.second}`;
}

/** The calendar date that `instant` has in `timezone`. */
export function dateIn(timezone: string, instant: Date): string {
  return wallTime(timezone, instant).slice(0, 10);
}

export function requireTimezone(timezone: string): string {
  try {
    dateIn(timezone, new Date(0));
    return timezone;
  } catch {
    throw new OnefoldError(
      "usage",
      `timezone ${quoted(timezone)} is not known. Use an IANA name, such as Europe/Berlin.`,
    );
  }
}
