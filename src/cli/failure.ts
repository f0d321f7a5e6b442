import { EXIT_STATUS, toOnefoldError } from "../core/errors.js";
import { harmless, paint, printJson, tell } from "./terminal.js";

/** Prints why a command failed, and sets its exit status. */
export function reportFailure(thrown: unknown): void {
  const { code, message, summary, cause } = toOnefoldError(thrown);
  process.exitCode = EXIT_STATUS[code];
  if (process.argv.includes("--json")) {
    printJson(summary ?? { status: "failed", tables: {}, violations: [], warnings: [], error: { code, message } });
  }
  tell(`${paint("red", "error:")} ${harmless(message)}`);
  if (code !== "internal") return;
  if (!process.env.ONEFOLD_DEBUG) tell("This is a fault in Onefold. Set ONEFOLD_DEBUG=1 to see where it happened.");
  for (let error = cause; process.env.ONEFOLD_DEBUG && error instanceof Error; error = error.cause)
    tell(`${error.stack}`);
}
