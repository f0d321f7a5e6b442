import { OnefoldError, within } from "../core/errors.js";
import type { PlanNode } from "../core/graph.js";
import { countWhere, inOrder, quoteName, wholeRow } from "../core/sql.js";
import { requireColumn, requireOrderable, type Table } from "../core/table.js";
import { countAll, type Engine } from "../engines/engine.js";
import type { RunContext } from "./context.js";
import { isTime } from "./key-text.js";
import { bindExpression, namedRelation } from "./user-sql.js";

export interface Filtered {
  readonly table: Table;
  readonly filtered: number;
}

/** SQL that is true for a row whose `day` column falls on `date`. `name` is the table's, for messages. */
export function onBusinessDay(table: Table, name: string, day: string, date: string): string {
  const column = requireOrderable(requireColumn(table, day, name), "day");
  if (!isTime(column)) {
    throw new OnefoldError("usage", `day needs a date or timestamp, and ${column.name} is ${column.type}.`);
  }
  // The engine works in the pipeline's time zone, so the cast gives an instant its wall time there.
  return `CAST(${quoteName(column.name)} AS DATE) = DATE '${date}'`;
}

/** Keeps the rows that meet the condition, in order. */
export async function keepWhere(engine: Engine, table: Table, condition: string): Promise<Table> {
  // A subquery becomes a join, which need not keep the order of its input.
  const filtered = {
    ...table,
    relation: `(SELECT * FROM ${table.relation} WHERE ${condition})`,
    sorted: table.sorted && !/\bselect\b/i.test(condition),
  };
  return { ...table, ...(await engine.store(inOrder(filtered, wholeRow(table)))) };
}

/** Applies `day` and `where`. The rows left out are counted apart from those kept, for the ledger to check. */
export async function filterRows(table: Table, node: PlanNode, context: RunContext): Promise<Filtered> {
  const { engine, plan } = context;
  const conditions: string[] = [];
  if (node.role === "source" && node.spec.day && plan.date) {
    conditions.push(onBusinessDay(table, node.name, node.spec.day, plan.date));
  }
  const { where } = node.spec;
  if (where) conditions.push(await within("where", () => bindExpression(where, table, node, context)));
  if (conditions.length === 0) return { table, filtered: 0 };

  return within(where ? "where" : "day", async () => {
    const condition = `coalesce(${conditions.join(" AND ")}, false)`;
    const judged = { ...table, relation: `(SELECT *, ${condition} AS __kept FROM ${namedRelation(table, node)})` };
    // A condition that draws random numbers must be judged once, or the two counts would disagree.
    const isVolatile = /\b(random|rand|uuid|select)\b/i.test(condition);
    const settled = isVolatile
      ? { ...table, ...(await engine.store(inOrder({ ...judged, sorted: false }, "*"))) }
      : judged;
    const [kept, { filtered }] = await Promise.all([
      keepWhere(engine, settled, "__kept"),
      countAll(engine, settled.relation, { filtered: countWhere("NOT __kept") }),
    ]);
    return { table: kept, filtered };
  });
}
