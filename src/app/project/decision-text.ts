import { listed } from "../../core/words.js";
import type { Decision, NewDecision } from "../../store/decisions.js";

/** What a decision says, such as `crm:1 is the same as shop:7`. */
export function statementOf({ kind, records, column }: Pick<NewDecision, "kind" | "records" | "column">): string {
  const [first, ...others] = records;
  if (kind === "pin") return `${column} comes from ${first}`;
  return `${first} is ${kind === "same" ? "the same as" : "different from"} ${listed(others, 5)}`;
}

/** An instant as `2024-03-01 09:30 UTC`. */
export function formatMinute(instant: string): string {
  return `${instant.slice(0, 16).replace("T", " ")} UTC`;
}

/** A decision on one line, with who made it, when and why. */
export function describeDecision(decision: Decision): string {
  const { number, by, at, note } = decision;
  return `decision ${number}: ${statementOf(decision)} (${by}, ${formatMinute(at)}${note ? `: ${note}` : ""})`;
}
