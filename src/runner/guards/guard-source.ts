import { isDatedSource } from "../../core/daily.js";
import { OnefoldError } from "../../core/errors.js";
import type { SourceNode } from "../../core/graph.js";
import type { Produced, RunContext } from "../../tables/context.js";
import type { Ledger } from "../ledger.js";
import { driftSince, sourceColumnsOf } from "./drift.js";
import { shrinkSince } from "./shrink.js";

/** Compares a source with what it was on the last run, and stops a run that would publish a loss. */
export async function guardSource(
  node: SourceNode,
  produced: Produced,
  context: RunContext,
  ledger: Ledger,
): Promise<void> {
  const { state, plan } = context;
  const earlier = (isDatedSource(plan, node.name) && state?.previousDay) || state?.previous;
  const known = earlier?.manifest.sources[node.name];
  // Without a record, JSON has no columns to compare.
  const isEmpty = produced.figures?.read === 0;
  const columns = isEmpty && known ? known : sourceColumnsOf(node, produced.table);
  ledger.sourceColumns[node.name] = columns;
  if (!earlier || !known || produced.figures?.stale) return;

  const verdicts = [
    ...(await shrinkSince(earlier, node, produced, context)),
    ...driftSince(earlier, node, columns, context),
  ];
  const stops: string[] = [];
  for (const { finding, remedy } of verdicts) {
    ledger.note(remedy ? "violations" : "warnings", { ...finding, once: true });
    if (remedy) stops.push(`${finding.message} ${remedy}`);
  }
  if (stops.length > 0) throw new OnefoldError("data", stops.join("\n"));
}
