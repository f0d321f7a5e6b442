import type { Command } from "commander";
import type { Project, Signature } from "../../app/project/project.js";
import type { DecisionStatus } from "../../app/project/results.js";
import { positiveInteger } from "../options.js";
import { answer, type ProjectFlags, withProjectFlags, withStepFlags } from "../with-project.js";

interface Flags extends ProjectFlags, Signature {
  readonly limit?: number;
  readonly encoding?: string;
  readonly overwrite?: boolean;
}

const BY = ["--by <name>", "who decides (default: your user name)"] as const;

const loadText = (): Promise<typeof import("../project-text/decisions.js")> => import("../project-text/decisions.js");

function withSignature(command: Command): Command {
  return withStepFlags(command.option(...BY).option("--note <text>", "why; it is kept for good, so name nobody"));
}

/** `usage` is the subcommand with its arguments, which `record` receives in order. */
function addVerb(
  decide: Command,
  usage: string,
  description: string,
  record: (project: Project, values: string[], flags: Flags) => Promise<DecisionStatus>,
): void {
  const command = withSignature(decide.command(usage).description(description));
  command.action(async () => {
    const flags = command.opts<Flags>();
    await answer(flags, (project) => record(project, command.args, flags), (await loadText()).decidedLines);
  });
}

function addVerbs(decide: Command): void {
  addVerb(decide, "same <record> <other>", "two records are one entity", (project, [left, right], flags) =>
    project.decide("same", left, right, flags),
  );
  addVerb(decide, "different <record> <other>", "two records never share an entity", (project, [left, right], flags) =>
    project.decide("different", left, right, flags),
  );
  addVerb(decide, "merge <entity> <other>", "two entities are one", (project, [left, right], flags) =>
    project.merge(left, right, flags),
  );
  addVerb(decide, "split <record>", "a record differs from all others in its entity", (project, [record], flags) =>
    project.split(record, flags),
  );
  addVerb(
    decide,
    "pin <record> <column>",
    "a golden value comes from this record",
    (project, [record, column], flags) => project.pin(record, column, flags),
  );
}

function addUndoAndList(decide: Command): void {
  const undo = decide
    .command("undo")
    .description("withdraw a decision")
    .argument("<number>", "its number in decide list", positiveInteger)
    .option(...BY);
  withProjectFlags(undo).action(async (number: number, flags: Flags) =>
    answer(flags, (project) => project.undo(number, flags), (await loadText()).decidedLines),
  );

  const list = decide
    .command("list")
    .description("list decisions, newest first")
    .option("-n, --limit <count>", "how many to list (default: all)", positiveInteger);
  withStepFlags(list).action(async (flags: Flags) => {
    const { step, limit = Number.MAX_SAFE_INTEGER } = flags;
    await answer(flags, (project) => project.decisions({ step, limit }), (await loadText()).decisionListLines);
  });
}

function addExportAndImport(decide: Command): void {
  const exporting = decide
    .command("export")
    .description("write the review queue, to answer in a spreadsheet")
    .argument("<file>", "a .xlsx or .csv file")
    .option("--overwrite", "replace the file if it exists, with any answers in it");
  withStepFlags(exporting).action(async (file: string, flags: Flags) =>
    answer(flags, (project) => project.exportReview(file, flags), (await loadText()).exportedLines),
  );

  const importing = decide
    .command("import")
    .description("record every answer in such a file, or none")
    .argument("<file>", "a file with the columns left, right and decision")
    .option("--encoding <name>", "the file's encoding, such as windows-1252 (default: UTF-8)");
  withSignature(importing).action(async (file: string, flags: Flags) =>
    answer(flags, (project) => project.importReview(file, flags), (await loadText()).importedLines),
  );
}

export function decideCommand(program: Command): void {
  const decide = program.command("decide").description("record a steward's decisions, which bind every later run");
  addVerbs(decide);
  addUndoAndList(decide);
  addExportAndImport(decide);
}
