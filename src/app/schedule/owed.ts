import { addDays, dateIn } from "../../core/business-day.js";
import type { NextFiring } from "../../core/cron.js";
import type { RunOutline } from "../../store/runs.js";

const HOUR_MS = 3_600_000;

/** No time zone's day begins earlier than this before the same day in UTC. */
const FURTHEST_AHEAD_MS = 14 * HOUR_MS;

export interface Timetable {
  readonly next: NextFiring;
  readonly timezone: string;
}

/** A run that starts at `instant` is for the day before. */
export const businessDayAt = (instant: Date, timezone: string): string => addDays(dateIn(timezone, instant), -1);

/** The day after which the scheduler answers for every day. It has no duties from before the first run. */
function lastSettledDay(runs: readonly RunOutline[], today: string): string | undefined {
  const days = (test: (run: RunOutline) => boolean): string[] =>
    runs.flatMap((run) => (run.date && run.date < today && test(run) ? [run.date] : [])).sort();
  const firstTried = days(({ scheduled }) => scheduled).at(0);
  return (
    days(({ scheduled, committed }) => scheduled && committed).at(-1) ??
    (firstTried ? addDays(firstTried, -1) : days(({ committed }) => committed).at(-1))
  );
}

/** One firing stands for its whole day, so a schedule of every second need not be walked second by second. */
function lateInSameDay(instant: Date, timezone: string): Date {
  const date = dateIn(timezone, instant);
  let time = instant.getTime();
  for (let step = 16 * HOUR_MS; step >= 500; step /= 2)
    if (dateIn(timezone, new Date(time + step)) === date) time += step;
  return new Date(time);
}

/** The business days whose time has come and that no run has published, oldest first. */
export function missedDays(runs: readonly RunOutline[], { next, timezone }: Timetable, now: Date): string[] {
  const settled = lastSettledDay(runs, dateIn(timezone, now));
  if (!settled) return [];
  const published = new Set(runs.flatMap(({ committed, date }) => (committed ? [date] : [])));
  const days = new Set<string>();
  let firing = next(new Date(Date.parse(settled) - FURTHEST_AHEAD_MS));
  while (firing && firing <= now) {
    const day = businessDayAt(firing, timezone);
    if (day > settled && !published.has(day)) days.add(day);
    firing = next(lateInSameDay(firing, timezone));
  }
  return [...days];
}
