import { OnefoldError, within } from "../core/errors.js";
import type { PlanNode } from "../core/graph.js";
import { countWhere, inOrder, quoteName, wholeRow } from "../core/sql.js";
import { requireColumn, requireOrderable, type Table } from "../core/table.js";
import { countAll, type Engine } from "../engines/engine.js";
import type { RunContext } from "./context.js";
import { exactQuery } from "./exact-decimals.js";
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
  const { where } = node.spec;
  const day = node.role === "source" ? node.spec.day : undefined;
  const onDay = day && plan.date ? [onBusinessDay(table, node.name, day, plan.date)] : [];
  if (!where && onDay.length === 0) return { table, filtered: 0 };

  return within(where ? "where" : "day", async () => {
    const { query } = await exactQuery({ table, context }, node, async (inputs) => {
      const conditions = where ? [...onDay, await bindExpression(where, table, node, inputs.context)] : onDay;
      return `SELECT *, coalesce(${conditions.join(" AND ")}, false) AS __kept FROM ${namedRelation(inputs.table, node)}`;
    });
    const judged = { ...table, relation: `(${query})` };
    // A condition that draws random numbers must be judged once, or the two counts would disagree.
    const isVolatile = /\b(random|rand|uuid|select|from|over)\b/i.test(where ?? "");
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
