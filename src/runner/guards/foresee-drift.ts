import type { SourceNode } from "../../core/graph.js";
import { readStore } from "../../store/database.js";
import type { SourceColumn } from "../../store/run-folder.js";
import { currentRun } from "../../store/runs.js";
import type { RunContext } from "../../tables/context.js";
import { keptRun } from "../kept-run.js";
import { driftSince } from "./drift.js";
import type { Verdict } from "./verdict.js";

/** For `check`, which has no run of its own: what the next run would find changed in a source's columns. */
export function foreseeDrift(node: SourceNode, columns: readonly SourceColumn[], context: RunContext): Verdict[] {
  // A check reads one page of an API, and a column may first appear on a later one.
  if (node.spec.http || columns.length === 0) return [];
  const last = readStore(context.plan.state, (store) => keptRun(store, currentRun(store)));
  return last?.manifest.sources[node.name] ? driftSince(last, node, columns, context) : [];
}
