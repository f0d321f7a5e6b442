import { describeDecision, formatMinute, statementOf } from "../../app/project/decision-text.js";
import type { DecisionList, DecisionStatus, ImportResult, ReviewExport } from "../../app/project/results.js";
import { formatCount, plural } from "../../core/words.js";
import { type Cell, gridLines, oneLine } from "../grid.js";
import { paintData } from "../terminal.js";
import { heading } from "./layout.js";

const AWAITS = "awaits the next run";

function stateOf({ undone, pending }: DecisionStatus): Cell {
  if (undone) return { text: `undone by ${undone.by}${pending ? `; ${AWAITS}` : ""}`, style: "dim" };
  return pending ? { text: AWAITS, style: "yellow" } : "applied";
}

export function decisionSection(decisions: readonly DecisionStatus[]): string[] {
  const lines = decisions.map((decision) => {
    const marks = [...(decision.undone ? ["undone"] : []), ...(decision.pending ? [AWAITS] : [])];
    return `  ${oneLine(describeDecision(decision))}${marks.length > 0 ? paintData("yellow", ` [${marks.join("; ")}]`) : ""}`;
  });
  return lines.length > 0 ? [...heading("Decisions"), ...lines] : [];
}

export function decidedLines(decision: DecisionStatus): string[] {
  const { number, undone, pending } = decision;
  const title = paintData("bold", `${undone ? "Undid" : "Recorded"} decision ${number}:`);
  const effect = pending ? "It takes effect in the next run." : "No run had applied it.";
  return [
    `${title} ${oneLine(statementOf(decision))}.`,
    undone ? effect : `${effect} To withdraw it: onefold decide undo ${number}`,
  ];
}

export function decisionListLines({ decisions, total, pending }: DecisionList): string[] {
  if (total === 0)
    return ["There are no decisions yet. Make one with onefold decide same or onefold decide different."];
  const severalSteps = decisions.some(({ step }) => step !== decisions[0].step);
  const rows = decisions.map((decision) => [
    String(decision.number),
    `${severalSteps ? `${decision.step}: ` : ""}${statementOf(decision)}`,
    stateOf(decision),
    decision.by,
    formatMinute(decision.at),
    decision.note ?? null,
  ]);
  const shown = decisions.length < total ? `${formatCount(decisions.length)} of ` : "";
  return [
    ...gridLines(rows, { header: ["#", "decision", "state", "by", "when", "note"], alignRight: [0], whole: [1] }),
    "",
    paintData("dim", `${shown}${plural(total, "decision")}; ${formatCount(pending)} awaiting the next run.`),
  ];
}

export function exportedLines({ file, rows, unkeyed }: ReviewExport): string[] {
  return [
    `Wrote ${plural(rows, "pair")} to ${oneLine(file)}.`,
    ...(unkeyed > 0
      ? [`Left out ${plural(unkeyed, "pair")} with a record that has no key. Set key on its source.`]
      : []),
    ...(rows > 0
      ? ["Type same or different in the decision column, then read the file back with onefold decide import."]
      : []),
  ];
}

export function importedLines({ decisions, unanswered, alreadyDecided }: ImportResult): string[] {
  const same = decisions.filter(({ kind }) => kind === "same").length;
  const kinds = `: ${formatCount(same)} same, ${formatCount(decisions.length - same)} different`;
  return [
    `Recorded ${plural(decisions.length, "decision")}${decisions.length > 0 ? kinds : ""}.`,
    ...(alreadyDecided > 0 ? [`Already on record: ${plural(alreadyDecided, "answer")}.`] : []),
    ...(unanswered > 0 ? [`Left without an answer: ${plural(unanswered, "pair")}.`] : []),
    ...(decisions.length > 0 ? ["The next run applies what was recorded."] : []),
  ];
}
