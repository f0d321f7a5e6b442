import type { Command } from "commander";
import { answer, type ProjectFlags, withStepFlags } from "../with-project.js";

export function explainCommand(program: Command): void {
  const command = program
    .command("explain")
    .description("say why an entity holds its records and values, or why two records did or did not merge")
    .argument("<id>", "an entity id, past or present, or a record such as crm:17")
    .argument("[other]", "a second record, to compare with the first");
  withStepFlags(command).action(async (id: string, other: string | undefined, flags: ProjectFlags) => {
    const { step } = flags;
    if (other === undefined) {
      const { entityLines } = await import("../project-text/entity.js");
      return answer(flags, (project) => project.explain(id, { step }), entityLines);
    }
    const { pairLines } = await import("../project-text/pair.js");
    return answer(flags, (project) => project.explainPair(id, other, { step }), pairLines);
  });
}
