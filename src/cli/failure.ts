import { EXIT_STATUS, type OnefoldError, toOnefoldError } from "../core/errors.js";
import { logLine, logsJson } from "./json-log.js";
import { harmless, paint, printJson, tell } from "./terminal.js";

export function tellError({ code, message, cause }: OnefoldError): void {
  if (logsJson()) {
    logLine("error", "error", { code, message });
    return;
  }
  tell(`${paint("red", "error:")} ${harmless(message)}`);
  if (code !== "internal") return;
  if (!process.env.ONEFOLD_DEBUG) tell("This is a fault in Onefold. Set ONEFOLD_DEBUG=1 to see where it happened.");
  for (let error = cause; process.env.ONEFOLD_DEBUG && error instanceof Error; error = error.cause)
    tell(`${error.stack}`);
}

/** Prints why a command failed, and sets its exit status. */
export function reportFailure(thrown: unknown): void {
  const error = toOnefoldError(thrown);
  const { code, message, summary } = error;
  process.exitCode = EXIT_STATUS[code];
  if (process.argv.includes("--json")) {
    printJson(summary ?? { status: "failed", tables: {}, violations: [], warnings: [], error: { code, message } });
  }
  tellError(error);
}
