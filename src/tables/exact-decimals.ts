import { OnefoldError } from "../core/errors.js";
import { type PlanNode, sqlOf } from "../core/graph.js";
import { carried, quoteName } from "../core/sql.js";
import type { Table } from "../core/table.js";
import type { RunContext } from "./context.js";

/** With no more than this before the point, a decimal leaves room for another's fraction of 18 digits. */
const WHOLE_DIGITS = 20;
const MOST_DIGITS = 38;

/** What the user's SQL reads: the table that an expression is about, if any, and the others through `context`. */
export interface SqlInputs<Own> {
  readonly table: Own;
  readonly context: RunContext;
}

const hasDecimals = (table?: Table): boolean => table?.columns.some(({ type }) => type === "decimal") ?? false;

function withRoom(table: Table): Table {
  if (!hasDecimals(table)) return table;
  const list = table.columns.map(({ name, type, scale = 0 }) => {
    const narrower = `DECIMAL(${Math.min(WHOLE_DIGITS + scale, MOST_DIGITS)}, ${scale})`;
    return type === "decimal" ? `CAST(${quoteName(name)} AS ${narrower}) AS ${quoteName(name)}` : quoteName(name);
  });
  return { ...table, relation: `(SELECT ${list.join(", ")}, ${carried(table)} FROM ${table.relation})` };
}

/** Whether the query rounds a decimal to a type that the user did not ask for. */
async function roundsUnasked(query: string, node: PlanNode, { engine }: RunContext): Promise<boolean> {
  const types = sqlOf(node.spec)
    .join("\n")
    .matchAll(/\b(?:dec|decimal|numeric)\s*\(\s*38\s*(?:,\s*(\d+)\s*)?\)/gi);
  const asked = [...types].map(([, scale]) => Number(scale ?? 0));
  return ((await engine.roundedScales?.(query)) ?? []).some((scale) => !asked.includes(scale));
}

/** Has `build` make a query of the user's SQL, from inputs on which the engine rounds no decimal by itself. */
export async function exactQuery<Own extends Table | undefined>(
  given: SqlInputs<Own>,
  node: PlanNode,
  build: (inputs: SqlInputs<Own>) => Promise<string>,
): Promise<SqlInputs<Own> & { query: string }> {
  const { table, context } = given;
  const first = await build(given);
  const read = [table, ...(await Promise.all(node.inputs.map(context.table)))];
  if (!read.some(hasDecimals) || !(await roundsUnasked(first, node, context))) return { ...given, query: first };

  const narrower = {
    table: (table && withRoom(table)) as Own,
    // The first try has given its warnings.
    context: { ...context, table: async (name: string) => withRoom(await context.table(name)), warn: () => {} },
  };
  const query = await build(narrower);
  if (!(await roundsUnasked(query, node, context))) return { ...narrower, query };
  throw new OnefoldError(
    "usage",
    "the SQL combines decimals of different scales in a way that would round one of them, as a UNION of two sums can. " +
      "Cast them to one type, as in CAST(sum(amount) AS DECIMAL(30, 6)).",
  );
}
