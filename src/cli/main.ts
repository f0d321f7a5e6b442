import { Command, CommanderError } from "commander";
import packageJson from "../../package.json" with { type: "json" };
import { OnefoldError } from "../core/errors.js";
import { checkCommand } from "./commands/check.js";
import { decideCommand } from "./commands/decide.js";
import { dedupeCommand } from "./commands/dedupe.js";
import { demoCommand } from "./commands/demo.js";
import { evaluateCommand } from "./commands/evaluate.js";
import { explainCommand } from "./commands/explain.js";
import { initCommand } from "./commands/init.js";
import { joinCommand } from "./commands/join.js";
import { lookupCommand } from "./commands/lookup.js";
import { matchCommand } from "./commands/match.js";
import { runCommand } from "./commands/run.js";
import { runsCommand } from "./commands/runs.js";
import { scheduleCommand } from "./commands/schedule.js";
import { showCommand } from "./commands/show.js";
import { uiCommand } from "./commands/ui.js";
import { reportFailure } from "./failure.js";

/** Each adds its command to the program. What a command runs is imported in its action, to keep start-up short. */
const COMMANDS: readonly ((program: Command) => void)[] = [
  demoCommand,
  initCommand,
  // Running
  runCommand,
  checkCommand,
  scheduleCommand,
  // One step
  joinCommand,
  dedupeCommand,
  matchCommand,
  // Looking at results
  runsCommand,
  showCommand,
  explainCommand,
  lookupCommand,
  decideCommand,
  uiCommand,
  evaluateCommand,
];

async function main(): Promise<void> {
  const program = new Command("onefold")
    .description(packageJson.description)
    .version(packageJson.version)
    .configureOutput({ outputError: () => {} })
    .exitOverride();
  for (const add of COMMANDS) add(program);
  try {
    await program.parseAsync();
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
