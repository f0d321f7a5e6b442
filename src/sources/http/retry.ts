import { setTimeout as sleep } from "node:timers/promises";
import { UnreachableError } from "../../core/errors.js";
import { plural } from "../../core/words.js";

const FIRST_WAIT_MS = 500;
const LONGEST_BACKOFF_MS = 30_000;
const LONGEST_RETRY_AFTER_MS = 15 * 60_000;

/** A failure that another try may not meet. Its message is a sentence without the full stop. */
export class Setback extends Error {
  constructor(
    message: string,
    /** How long the server asked to be left alone. */
    readonly waitMs?: number,
  ) {
    super(message);
  }
}

/** `Retry-After` is seconds or a date (RFC 9110, 10.2.3). A date is read against the server's own clock. */
export function retryAfterMs(headers: Headers): number | undefined {
  const value = headers.get("retry-after") ?? "";
  if (/^\d+(\.\d+)?$/.test(value)) return Number(value) * 1000;
  const wait = Date.parse(value) - (Date.parse(headers.get("date") ?? "") || Date.now());
  return Number.isNaN(wait) ? undefined : Math.max(0, wait);
}

/** Doubles with each try. Half of it is random, so that clients that failed together do not return together. */
function backoffMs(tries: number): number {
  return Math.min(LONGEST_BACKOFF_MS, FIRST_WAIT_MS * 2 ** (tries - 1)) * (0.5 + Math.random() / 2);
}

export async function withRetries<T>(attempt: () => Promise<T>, retries: number, signal: AbortSignal): Promise<T> {
  for (let tries = 1; ; tries++) {
    try {
      return await attempt();
    } catch (error) {
      if (!(error instanceof Setback)) throw error;
      const { message, waitMs = 0 } = error;
      if (tries > retries) throw new UnreachableError(`${message}. Gave up after ${plural(tries, "try", "tries")}.`);
      if (waitMs > LONGEST_RETRY_AFTER_MS) {
        throw new UnreachableError(
          `${message}. It asks for a wait of ${Math.ceil(waitMs / 60_000)} minutes. Run again then.`,
        );
      }
      await sleep(Math.max(waitMs, backoffMs(tries)), undefined, { signal });
    }
  }
}
