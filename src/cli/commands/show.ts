import type { Command } from "commander";
import { positiveInteger } from "../options.js";
import { answer, type ProjectFlags, withProjectFlags } from "../with-project.js";

interface Flags extends ProjectFlags {
  readonly limit: number;
  readonly run?: number;
  readonly lineage?: boolean;
  readonly output?: string;
}

export function showCommand(program: Command): void {
  const command = program
    .command("show")
    .description("print the first rows of any table of the last run")
    .argument("<table>", "a source or step, or a side table such as orders.rejects or customers.members")
    .option("-n, --limit <count>", "how many rows to print", positiveInteger, 20)
    .option("--run <number>", "an earlier run, or one that failed", positiveInteger)
    .option("--lineage", "add _source, _file, _row and the other lineage columns")
    .option("-o, --output <file>", "write the whole table, in the format of the file's extension");
  withProjectFlags(command).action(async (table: string, flags: Flags) => {
    const { tableLines, writtenLines } = await import("../project-text/table.js");
    const { output, limit, run, lineage } = flags;
    if (output === undefined) {
      return answer(
        flags,
        (project) => project.show(table, { limit, run }),
        (page) => tableLines(page, lineage),
      );
    }
    return answer(flags, (project) => project.exportTable(table, output, { run, lineage }), writtenLines);
  });
}
