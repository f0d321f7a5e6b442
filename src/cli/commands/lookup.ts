import type { Command } from "commander";
import type { LookupRecord } from "../../app/project/project.js";
import { OnefoldError } from "../../core/errors.js";
import { quoted } from "../../core/words.js";
import { positiveInteger } from "../options.js";
import { answer, type ProjectFlags, withStepFlags } from "../with-project.js";

interface Flags extends ProjectFlags {
  readonly limit?: number;
}

function recordOf(assignments: readonly string[]): LookupRecord {
  const values = new Map<string, string[]>();
  for (const assignment of assignments) {
    const equals = assignment.indexOf("=");
    if (equals < 1) {
      const remedy = 'Put quotes around a value with spaces, as in name="Ada Byron".';
      throw new OnefoldError("usage", `Expected COLUMN=VALUE, not ${quoted(assignment)}. ${remedy}`);
    }
    const column = assignment.slice(0, equals);
    values.set(column, [...(values.get(column) ?? []), assignment.slice(equals + 1)]);
  }
  return Object.fromEntries(values);
}

export function lookupCommand(program: Command): void {
  const command = program
    .command("lookup")
    .description("score a new record against the last run: known, possible or unknown")
    .argument("<column=value...>", "the record's values; repeat an email or phone column to give alternatives")
    .option("-n, --limit <count>", "how many candidates to list (default: 5)", positiveInteger);
  withStepFlags(command).action(async (assignments: string[], flags: Flags) => {
    const record = recordOf(assignments);
    const { lookupLines } = await import("../project-text/lookup.js");
    await answer(flags, (project) => project.lookup(record, { step: flags.step, limit: flags.limit }), lookupLines);
  });
}
