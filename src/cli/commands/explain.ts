import type { Command } from "commander";
import { OnefoldError } from "../../core/errors.js";
import { positiveInteger } from "../options.js";
import { answer, type ProjectFlags, withStepFlags } from "../with-project.js";

interface Flags extends ProjectFlags {
  readonly run?: number;
}

export function explainCommand(program: Command): void {
  const command = program
    .command("explain")
    .description("say why an entity holds its records and values, or why two records did or did not merge")
    .argument("<id>", "an entity id, past or present, or a record such as crm:17")
    .argument("[other]", "a second record, to compare with the first")
    .option("--run <number>", "the entity as an earlier run left it", positiveInteger);
  withStepFlags(command).action(async (id: string, other: string | undefined, flags: Flags) => {
    const { step, run } = flags;
    if (other === undefined) {
      const { entityLines } = await import("../project-text/entity.js");
      return answer(flags, (project) => project.explain(id, { step, run }), entityLines);
    }
    if (run !== undefined) throw new OnefoldError("usage", "--run takes one record or entity, and not a pair.");
    const { pairLines } = await import("../project-text/pair.js");
    return answer(flags, (project) => project.explainPair(id, other, { step }), pairLines);
  });
}
