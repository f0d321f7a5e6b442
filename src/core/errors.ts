import type { Summary } from "./summary.js";

export const EXIT_STATUS = { data: 1, usage: 2, io: 3, busy: 4, internal: 70, cancelled: 130 } as const;

export type ErrorCode = keyof typeof EXIT_STATUS;

/** A failure that the user can act on. Its message names the thing at fault and the remedy. */
export class OnefoldError extends Error {
  override readonly name = "OnefoldError";
  readonly code: ErrorCode;
  /** What a failed run had found by the time it stopped. */
  summary?: Summary;

  constructor(code: ErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

/** The other system is down or gives no answer. Only this lets `onUnreachable: useLast` use a source's last copy. */
export class UnreachableError extends OnefoldError {
  constructor(message: string, options?: ErrorOptions) {
    super("io", message, options);
  }
}

export function isUnreachable(error: unknown): boolean {
  return error instanceof UnreachableError || (error instanceof OnefoldError && isUnreachable(error.cause));
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

const STORE_FAULT = /^SQLITE_(FULL|IOERR|READONLY|CANTOPEN|CORRUPT|NOTADB|BUSY)/;

/** Gives any thrown value a code. The operating system's errors are `io`; the unforeseen is `internal`. */
export function toOnefoldError(error: unknown): OnefoldError {
  if (error instanceof OnefoldError) return error;
  if (STORE_FAULT.test(String((error as { code?: unknown } | undefined)?.code))) {
    return new OnefoldError("io", `The state folder cannot be used: ${messageOf(error)}.`, { cause: error });
  }
  const fromSystem = error instanceof Error && "syscall" in error;
  return new OnefoldError(fromSystem ? "io" : "internal", messageOf(error), { cause: error });
}

/** Runs `work`, and puts `place` before the message of any failure that the user can act on. */
export async function within<T>(place: string, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    const { code, message } = toOnefoldError(error);
    throw new OnefoldError(code, `${place}: ${message}`, { cause: error });
  }
}
