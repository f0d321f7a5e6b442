import { Cron } from "croner";
import { messageOf, OnefoldError } from "./errors.js";
import { quoted } from "./words.js";

/** The first time after `instant` that a schedule names, if there is one. */
export type NextFiring = (instant: Date) => Date | undefined;

export function parseCron(expression: string, timezone: string): NextFiring {
  const refusal = (reason: string): OnefoldError =>
    new OnefoldError(
      "usage",
      `schedule ${quoted(expression)} ${reason}. Write minute, hour, day, month and weekday, as in "15 2 * * *" for 02:15 each day.`,
    );
  // The library would take such text for a single date and time.
  if (expression.includes(":")) throw refusal("is not a cron expression");
  let next: NextFiring;
  try {
    const cron = new Cron(expression, { timezone });
    next = (instant) => cron.nextRun(instant) ?? undefined;
  } catch (error) {
    throw refusal(`is not a cron expression (${messageOf(error).replace(/^CronPattern: |\.$/g, "")})`);
  }
  if (!next(new Date())) throw refusal("names no time in the future");
  return next;
}
