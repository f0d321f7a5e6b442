import type { PairAccount } from "../../app/project/results.js";
import { oneLine } from "../grid.js";
import { paintData } from "../terminal.js";
import { decisionSection } from "./decisions.js";
import { evidenceSection } from "./evidence.js";
import { linkSection, placeOf, section } from "./layout.js";

const SCALES: Record<PairAccount["scoring"], string> = {
  learned: "Each +1 of weight doubles the odds of a match.",
  similarity: "Each weight is the field's share of the mean.",
};

export function pairLines(pair: PairAccount): string[] {
  const { left, right, merged, mergeAt, reviewAt } = pair;
  const outcome = `${oneLine(left.name)} and ${oneLine(right.name)} ${merged ? "are one entity" : "are different entities"}`;
  const records = [left, right].map((record) => [record.name, placeOf(record), record.entityId]);
  return [
    `${paintData("bold", outcome)} in ${pair.step}, as of run ${pair.run}.`,
    oneLine(pair.verdict),
    ...section("Records", records, { header: ["record", "read from", "entity"], whole: [0, 1, 2] }),
    ...evidenceSection("Evidence", pair, [left.name, right.name]),
    paintData("dim", `  ${SCALES[pair.scoring]} Pairs merge from ${mergeAt}, and go to review from ${reviewAt}.`),
    ...linkSection("Path between them", pair.path.length > 1 ? pair.path : []),
    ...decisionSection(pair.decisions),
  ];
}
