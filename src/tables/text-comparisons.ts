import { OnefoldError } from "../core/errors.js";
import { countWhere, quoteName } from "../core/sql.js";
import { type Comparison, comparisonsIn } from "../core/sql-comparisons.js";
import { namesByAlias } from "../core/sql-scan.js";
import { type Column, findColumn, type Table } from "../core/table.js";
import { countAll, type Engine } from "../engines/engine.js";
import type { RunContext } from "./context.js";

const SAMPLED_VALUES = 1000;
const NUMBER = "^[-+(]?[$€£¥]?[\\d.,]*\\d\\)?$";
/** A date that does not start with its year, such as 3/14/2026 or 14-Mar-26. */
const YEAR_LAST = "^(\\d\\d?[-/. ](\\d\\d?|\\pL{3,9})[-/. ]|\\pL{3,9} \\d\\d?,? )\\d\\d";
const FRACTION = "^[-+]?\\d*\\.\\d*[1-9]";

/** Why this use of the column as text would give a wrong answer, if it would. */
async function faultOf(
  engine: Engine,
  table: Table,
  column: Column,
  use: Comparison["use"],
): Promise<string | undefined> {
  const { matches } = engine.dialect;
  const value = quoteName(column.name);
  if (use === "number") {
    const { fractions } = await countAll(engine, table.relation, { fractions: countWhere(matches(value, FRACTION)) });
    return fractions > 0 ? "would be rounded to be compared with a number" : undefined;
  }
  const sample = `(SELECT ${value} FROM ${table.relation} WHERE ${value} <> '' LIMIT ${SAMPLED_VALUES})`;
  const { values, numbers, dates, lengths } = await countAll(engine, sample, {
    values: "count(*)",
    numbers: countWhere(matches(value, NUMBER)),
    dates: countWhere(matches(value, YEAR_LAST)),
    lengths: `count(DISTINCT length(${value}))`,
  });
  if (dates * 2 > values) return "holds dates, which would not be in order of time";
  return numbers * 2 > values && (use === "order" || lengths > 1)
    ? "holds numbers, and 10 would come before 9"
    : undefined;
}

/**
 * Refuses SQL that compares undeclared text which is really numbers or dates. A sort only warns,
 * because many are there just to make the order repeatable.
 */
export async function checkTextComparisons(
  sql: string,
  tables: readonly Table[],
  owner: string,
  { engine, warn }: RunContext,
): Promise<void> {
  const comparisons = new Map(comparisonsIn(sql).map((each) => [`${each.use} ${each.name}`, each]));
  for (const { name, use } of comparisons.values()) {
    const isRedefined = namesByAlias(sql)
      .get(name)
      ?.some((used) => ![name, "as", "min", "max"].includes(used));
    const holders = tables.flatMap((table) => {
      const column = findColumn(table.columns, name);
      return column ? [{ table, column }] : [];
    });
    if (isRedefined || holders.some(({ column }) => column.type !== "text" || column.declared)) continue;
    for (const { table, column } of holders) {
      const fault = await faultOf(engine, table, column, use);
      if (!fault) continue;
      const message = `${column.name} is text that ${fault}. Declare its type under columns, as text if that is meant, or cast it.`;
      if (use !== "sort") throw new OnefoldError("usage", message);
      warn({ code: "textOrder", table: owner, message, count: 1, samples: [] });
      break;
    }
  }
}
