import { within } from "../core/errors.js";
import { nodeNameOf, type PlanNode } from "../core/graph.js";
import type { TableFigures } from "../core/summary.js";
import type { RunContext } from "../tables/context.js";
import { checkContract } from "../tables/contract/check-contract.js";
import { filterRows } from "../tables/filter.js";
import { applyKey } from "../tables/key.js";
import { judgeRejects, rejectsTable } from "../tables/rejects.js";
import { reshape } from "../tables/reshape.js";
import { decimalTotals } from "../tables/totals.js";
import type { Catalog } from "./catalog.js";
import { guardSource } from "./guards/guard-source.js";
import { assertBalanced, type Ledger } from "./ledger.js";
import { produce } from "./produce.js";

/** The rules that a source breaks as a whole if the few rows that `check` reads do. */
const ROW_RULES = ["required", "unique", "values", "range", "pattern"];

/** Makes one source or step, applies the keys that any table takes, and enters it in the catalog and the ledger. */
export async function buildNode(
  node: PlanNode,
  context: RunContext,
  catalog: Catalog,
  ledger: Ledger,
): Promise<number> {
  const { engine } = context;
  const { name, spec } = node;
  const made = await produce(node, context);
  const produced = node.role === "source" ? await guardSource(node, made, context, ledger) : made;
  const filtered = await filterRows(produced.table, node, context);
  const keyed = await applyKey(engine, await reshape(filtered.table, node, context), node);
  const { table } = keyed;
  const unreadable = produced.rejects ?? [];
  const rejects = await rejectsTable(engine, [...unreadable, ...keyed.rejects]);

  const leftOut = (produced.figures?.filtered ?? 0) + filtered.filtered + keyed.filtered;
  const figures: TableFigures = { ...produced.figures, rows: table.rows };
  if (node.role === "source" || leftOut + rejects.rows > 0)
    Object.assign(figures, { filtered: leftOut, rejected: rejects.rows });
  if (node.role === "source") {
    figures.totals = await decimalTotals(engine, {
      typed: produced.table,
      kept: table,
      unreadable,
      leftOut: produced.filteredTotals,
      unkeyed: keyed.rejects,
    });
  }
  if (node.inputs.some((input) => ledger.summary.tables[nodeNameOf(input)].stale)) figures.stale = true;
  assertBalanced(name, figures);
  ledger.summary.tables[name] = figures;
  catalog.add(name, table);
  catalog.add(`${name}.rejects`, rejects);
  for (const [part, build] of Object.entries(produced.parts ?? {})) catalog.add(`${name}.${part}`, build);

  if (rejects.rows > 0) {
    const { finding, error } = await judgeRejects(engine, name, spec, rejects, table.rows + leftOut + rejects.rows);
    // A step's rejects can come of the rows that `check` leaves out, as when a join then finds no partner.
    const fails = error && !context.checking;
    ledger.note(fails ? "violations" : "warnings", finding);
    if (fails) throw error;
  }

  const contract = await within("contract", () => checkContract(table, figures, node, context));
  catalog.add(`${name}.violations`, contract.violations);
  if (context.checking) {
    const certain = node.role === "source" ? contract.findings.filter(({ code }) => ROW_RULES.includes(code)) : [];
    for (const finding of certain) ledger.note("warnings", finding);
    return table.rows;
  }
  if (spec.contract)
    figures.contract = contract.rules.map((rule) => ({ ...rule, demand: context.plan.secrets.redact(rule.demand) }));
  for (const finding of contract.findings)
    ledger.note(spec.contract?.severity === "warn" ? "warnings" : "violations", finding);
  return table.rows;
}
