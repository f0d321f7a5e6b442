import { isDatedSource } from "../../core/daily.js";
import { OnefoldError } from "../../core/errors.js";
import type { SourceNode } from "../../core/graph.js";
import { findColumn, type Table } from "../../core/table.js";
import type { SourceColumn } from "../../store/run-folder.js";
import type { Produced, RunContext } from "../../tables/context.js";
import { nullColumn } from "../../tables/rejects.js";
import type { Ledger } from "../ledger.js";
import { driftSince, sourceColumnsOf } from "./drift.js";
import { shrinkSince } from "./shrink.js";
import type { Verdict } from "./verdict.js";

/** JSON without a record names no column. It keeps those that it had, so that steps and outputs keep their shape. */
function withKnownColumns(
  table: Table,
  known: readonly SourceColumn[],
  node: SourceNode,
  { engine }: RunContext,
): Table {
  if (table.columns.some(({ declared }) => !declared)) return table;
  const lacking = known.filter(({ name, declared }) => !declared && !findColumn(table.columns, name));
  if (lacking.length === 0) return table;
  const filled = lacking.map((column) => ({ ...column, origins: [{ table: node.name, column: column.name }] }));
  const place = ({ name }: SourceColumn): number => known.findIndex((column) => column.name === name);
  return {
    ...table,
    relation: `(SELECT *, ${lacking.map((column) => nullColumn(column, engine.dialect)).join(", ")} FROM ${table.relation})`,
    columns: [...table.columns, ...filled].sort((a, b) => place(a) - place(b)),
  };
}

function enforce(verdicts: readonly Verdict[], ledger: Ledger): void {
  const stops: string[] = [];
  for (const { finding, remedy } of verdicts) {
    ledger.note(remedy ? "violations" : "warnings", { ...finding, once: true });
    if (remedy) stops.push(`${finding.message} ${remedy}`);
  }
  if (stops.length > 0) throw new OnefoldError("data", stops.join("\n"));
}

/** Compares a source with what it was on the last run, and stops a run that would publish a loss. */
export async function guardSource(
  node: SourceNode,
  read: Produced,
  context: RunContext,
  ledger: Ledger,
): Promise<Produced> {
  const { state, plan } = context;
  const earlier = (isDatedSource(plan, node.name) && state?.previousDay) || state?.previous;
  const known = earlier?.manifest.sources[node.name];
  const produced =
    known && read.figures?.read === 0 ? { ...read, table: withKnownColumns(read.table, known, node, context) } : read;
  const columns = sourceColumnsOf(node, produced.table);
  ledger.sourceColumns[node.name] = columns;
  if (context.checking) enforce((await import("./foresee-drift.js")).foreseeDrift(node, columns, context), ledger);
  if (!earlier || !known || produced.figures?.stale) return produced;

  const shrink = await shrinkSince(earlier, node, produced, context);
  enforce([...shrink, ...driftSince(earlier, node, columns, context)], ledger);
  return produced;
}
