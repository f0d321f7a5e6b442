import { CommanderError } from "commander";
import { OnefoldError } from "../core/errors.js";
import { reportFailure } from "./failure.js";
import { makeProgram } from "./program.js";

async function main(): Promise<void> {
  try {
    await makeProgram().parseAsync();
  } catch (error) {
    if (!(error instanceof CommanderError)) return reportFailure(error);
    if (error.code === "commander.help") process.exitCode = error.exitCode && 2;
    else if (error.exitCode !== 0) reportFailure(new OnefoldError("usage", error.message.replace(/^error: /, "")));
  }
}

// A reader such as `head` may close the pipe early, which is no failure.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
});
void main();
