import { pendingNumbers } from "../../store/decision-queries.js";
import type { Decision } from "../../store/decisions.js";
import type { ResolvedRun } from "./resolved-run.js";
import type { DecisionStatus } from "./results.js";

/** The decisions that the current run of these steps has not seen made, or has not seen undone. */
export function pendingIn(runs: readonly ResolvedRun[]): Set<number> {
  if (runs.length === 0) return new Set();
  return pendingNumbers(
    runs[0].store,
    Object.fromEntries(runs.map(({ step, resolution }) => [step, resolution.revision])),
  );
}

export function markPending(decisions: readonly Decision[], pending: ReadonlySet<number>): DecisionStatus[] {
  return decisions.map((decision) => ({ ...decision, pending: pending.has(decision.number) }));
}

export function withStatus(run: ResolvedRun, decisions: readonly Decision[]): DecisionStatus[] {
  return decisions.length > 0 ? markPending(decisions, pendingIn([run])) : [];
}
