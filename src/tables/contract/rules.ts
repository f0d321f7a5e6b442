import { OnefoldError } from "../../core/errors.js";
import type { PlanNode } from "../../core/graph.js";
import { type Contract, toList } from "../../core/pipeline/table-keys.js";
import { nameList, quoteName } from "../../core/sql.js";
import { type Column, requireColumn, requireOrderable, type Table } from "../../core/table.js";
import { listed, quoted } from "../../core/words.js";
import type { Dialect } from "../../engines/engine.js";
import type { RunContext } from "../context.js";
import { repeatCount } from "../distinct.js";
import { isBlank } from "../key.js";
import { isTime, sharedKeyText } from "../key-text.js";
import { commonType, widen } from "../stack.js";
import { bindExpression, columnsUsedBy } from "../user-sql.js";

/** A rule that each row either meets or breaks. As in SQL, a null meets every rule but `required`. */
export interface RowRule {
  readonly code: string;
  /** What the rule asks, such as `status must be one of paid, due`. */
  readonly demand: string;
  /** The columns worth showing from a row that breaks it. */
  readonly columns: readonly Column[];
  /** SQL that is true for a row that breaks it. */
  readonly broken: string;
  /** A cheaper aggregate than counting `broken`, which is zero when no row breaks the rule. */
  readonly screen?: string;
}

interface Subject {
  readonly table: Table;
  readonly node: PlanNode;
  readonly context: RunContext;
  readonly dialect: Dialect;
  column(name: string): Column;
}

type RuleMaker = (contract: Contract, subject: Subject) => (RowRule | Promise<RowRule>)[];

const NUMERIC = ["integer", "decimal", "float"];

/** A value from the pipeline file, as SQL that compares with the column without rounding either. */
function constant(value: string | number | boolean, column: Column, dialect: Dialect): string {
  const text = String(value);
  if (column.type === "text") return dialect.literal(text);
  if (!NUMERIC.includes(column.type)) return `CAST(${dialect.literal(text)} AS ${dialect.typeName(column)})`;
  if (/^[-+]?\d+(\.\d+)?(e[-+]?\d+)?$/i.test(text)) return text;
  throw new OnefoldError("usage", `${column.name} holds numbers, and ${quoted(text)} is not one.`);
}

const required: RuleMaker = (contract, { column }) =>
  toList(contract.required)
    .map(column)
    .map((each) => ({
      code: "required",
      demand: `${each.name} must have a value`,
      columns: [each],
      broken: isBlank(each),
    }));

const unique: RuleMaker = (contract, { table, context, column }) =>
  toList(contract.unique).map(async (names) => {
    const columns = toList(names).map(column);
    const list = nameList(columns);
    const complete = columns.map(({ name }) => `${quoteName(name)} IS NOT NULL`).join(" AND ");
    return {
      code: "unique",
      demand: `${columns.map(({ name }) => name).join(" with ")} must be unique`,
      columns,
      broken: `${complete} AND count(*) OVER (PARTITION BY ${list}) > 1`,
      screen: await repeatCount(context.engine, table, columns),
    };
  });

const values: RuleMaker = (contract, { column, dialect }) =>
  Object.entries(contract.values ?? {}).map(([name, allowed]) => {
    const each = column(name);
    return {
      code: "values",
      demand: `${each.name} must be one of ${listed(allowed.map(String))}`,
      columns: [each],
      broken: `${quoteName(each.name)} NOT IN (${allowed.map((value) => constant(value, each, dialect)).join(", ")})`,
    };
  });

/** SQL that is true for a value on the wrong side of one end of its range. */
function pastBound(column: Column, beyond: string, limit: string | number, dialect: Dialect): string {
  const value = quoteName(column.name);
  if (column.type === "text" && typeof limit === "number") {
    const remedy = "Declare it as integer or decimal, or put the bound in quotes.";
    throw new OnefoldError(
      "usage",
      `${column.name} is text, in which 10 comes before 9, and its range is in numbers. ${remedy}`,
    );
  }
  // A bound without a time includes its whole day.
  if (isTime(column) && /^\d{4}-\d\d-\d\d$/.test(String(limit))) {
    return `CAST(${value} AS DATE) ${beyond} ${constant(limit, { ...column, type: "date" }, dialect)}`;
  }
  const past = `${value} ${beyond} ${constant(limit, column, dialect)}`;
  return column.type === "float" ? `${past} OR isnan(${value})` : past;
}

const range: RuleMaker = (contract, { column, dialect }) =>
  Object.entries(contract.range ?? {}).map(([name, { min, max }]) => {
    const each = requireOrderable(column(name), "range");
    const bounds = [
      { limit: min, beyond: "<", words: "at least" },
      { limit: max, beyond: ">", words: "at most" },
    ].flatMap(({ limit, ...bound }) => (limit === undefined ? [] : [{ limit, ...bound }]));
    if (bounds.length === 0) throw new OnefoldError("usage", `the range of ${name} needs min or max.`);
    return {
      code: "range",
      demand: `${each.name} must be ${bounds.map(({ words, limit }) => `${words} ${limit}`).join(" and ")}`,
      columns: [each],
      broken: bounds.map(({ beyond, limit }) => pastBound(each, beyond, limit, dialect)).join(" OR "),
    };
  });

const pattern: RuleMaker = (contract, { column, dialect }) =>
  Object.entries(contract.pattern ?? {}).map(([name, expression]) => {
    const each = column(name);
    return {
      code: "pattern",
      demand: `${each.name} must match ${expression}`,
      columns: [each],
      broken: `NOT ${dialect.matches(dialect.asText(quoteName(each.name), each), expression)}`,
    };
  });

const references: RuleMaker = (contract, { table, node, context, column, dialect }) =>
  Object.entries(contract.references ?? {}).map(async ([name, target]) => {
    const other = target.table === node.name ? table : await context.table(target.table);
    const [ours, theirs] = [column(name), requireColumn(other, target.column, target.table)];
    const type = commonType([ours, theirs]);
    const [value, known] = [ours, theirs].map((each) =>
      type.type === "text"
        ? sharedKeyText(quoteName(each.name), each, [ours, theirs], dialect)
        : widen(quoteName(each.name), each, type, dialect),
    );
    return {
      code: "references",
      demand: `${ours.name} must be in ${target.table}.${theirs.name}`,
      columns: [ours],
      // Spark runs a plain NOT IN as a nested loop, in which -0.0 is not 0.0.
      broken: `${value} IS NOT NULL AND NOT coalesce(${value} IN (SELECT ${known} FROM ${other.relation} WHERE ${known} IS NOT NULL), false)`,
    };
  });

const checks: RuleMaker = (contract, { table, node, context }) =>
  Object.entries(contract.checks ?? {}).map(async ([name, sql]) => ({
    code: "checks",
    demand: `${name} (${sql}) must hold`,
    columns: columnsUsedBy(sql, table),
    broken: `NOT ${await bindExpression(sql, table, node, context)}`,
  }));

const RULE_MAKERS: readonly RuleMaker[] = [required, unique, values, range, pattern, references, checks];

export function rowRulesOf(contract: Contract, table: Table, node: PlanNode, context: RunContext): Promise<RowRule[]> {
  const column = (name: string): Column => requireColumn(table, name, node.name);
  const subject = { table, node, context, dialect: context.engine.dialect, column };
  return Promise.all(RULE_MAKERS.flatMap((make) => make(contract, subject)));
}
