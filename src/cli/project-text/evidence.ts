import { formatScore } from "../../core/words.js";
import type { Evidence, PairExplanation } from "../../matching/types.js";
import type { Cell } from "../grid.js";
import { section } from "./layout.js";

function weightCell(weight: number): Cell {
  const text = Math.abs(weight).toFixed(2);
  if (Number(text) === 0) return { text, style: "dim" };
  return weight > 0 ? { text: `+${text}`, style: "green" } : { text: `-${text}`, style: "red" };
}

function evidenceRow({ name, left, right, level, weight }: Evidence): Cell[] {
  return [name, left, right, level, weightCell(weight)];
}

/** The evidence field by field, and its sum. `sides` head the two columns of values. */
export function evidenceSection(title: string, explanation: PairExplanation, sides: readonly string[]): string[] {
  const { evidence, weight, score, exact } = explanation;
  const outcome = exact ? `exact key ${exact.join(", ")}` : `score ${formatScore(score)}`;
  const total: Cell[] = [
    { text: "total", style: "bold" },
    "",
    "",
    { text: outcome, style: "bold" },
    weightCell(weight),
  ];
  return section(title, [...evidence.map(evidenceRow), total], {
    header: ["field", ...sides, "agreement", "weight"],
    alignRight: [4],
    whole: [4],
  });
}
