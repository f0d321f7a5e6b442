import { Command } from "commander";
import packageJson from "../../package.json" with { type: "json" };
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

/** Makes a mistake in the arguments of `command`, or of any below it, throw with where to find its help. */
function pointToHelp(command: Command, words: string): void {
  command.exitOverride((error) => {
    error.message += `\nSee ${words} --help.`;
    throw error;
  });
  for (const each of command.commands) pointToHelp(each, `${words} ${each.name()}`);
}

/** The command line. It throws where commander would print an error and exit. */
export function makeProgram(): Command {
  const program = new Command("onefold")
    .description(packageJson.description)
    .version(packageJson.version)
    .configureOutput({ outputError: () => {} });
  for (const add of COMMANDS) add(program);
  pointToHelp(program, "onefold");
  return program;
}
