import { OnefoldError, within } from "../core/errors.js";
import type { PlanNode } from "../core/graph.js";
import { carried, inOrder, nameList, quoteName, wholeRow } from "../core/sql.js";
import { type Column, findColumn, foldName, originsOf, requireColumn, type Table, uniqueNames } from "../core/table.js";
import { suggest } from "../core/words.js";
import type { RunContext } from "./context.js";
import { exactQuery } from "./exact-decimals.js";
import { bindExpression, columnsUsedBy, convertedList, namedRelation, withoutConversion } from "./user-sql.js";

type Expressions = Readonly<Record<string, string | number | boolean>>;

interface Computed {
  readonly name: string;
  readonly sql: string;
  /** The input column that this one merely repeats. */
  readonly copies?: Column;
}

function refuseUnfitNames(names: readonly string[]): void {
  const unfit = uniqueNames(names).findIndex((name, position) => name !== names[position].trim());
  if (unfit >= 0) throw new OnefoldError("usage", `the name ${names[unfit]} is repeated or reserved. Choose another.`);
}

const CONSTANT_WORD = /^(null|true|false|current_(date|time|timestamp)|localtime(stamp)?)$/i;

/** The SQL for an expression that is no column's name, where SQL alone would misread what was plainly meant. */
function sqlFor(written: string, table: Table, siblings: readonly string[]): string {
  // As SQL, the date that {date} leaves is a subtraction, and 007 is 7.
  if (/^\d{4}-\d\d-\d\d$/.test(written)) return `DATE '${written}'`;
  if (/^0\d+$/.test(written)) return `'${written}'`;
  const known = [...table.columns, ...table.lineage].map(({ name }) => name);
  const isKnown = CONSTANT_WORD.test(written) || [...known, ...siblings].map(foldName).includes(foldName(written));
  if (isKnown || !/^(\*|[\p{L}_][\p{L}\p{N}_]*)$/u.test(written)) return written;
  // An engine has its own meaning for some bare words, such as `user`.
  throw new OnefoldError(
    "data",
    `there is no column ${written}. For that text itself, write "'${written}'". ${suggest(written, known, "columns")}`,
  );
}

function computedOf(table: Table, expressions: Expressions, keepOthers: boolean): Computed[] {
  refuseUnfitNames(Object.keys(expressions));
  const written = Object.entries(expressions).map(([name, value], position): Computed => {
    // A name with spaces needs no quotes when it is the whole expression.
    const copies = typeof value === "string" ? findColumn(table.columns, value.replace(/^"(.*)"$/, "$1")) : undefined;
    const earlier = Object.keys(expressions).slice(0, position);
    return { name, sql: copies ? quoteName(copies.name) : sqlFor(String(value), table, earlier), copies };
  });
  if (!keepOthers) return written;
  const replacing = (column: Column): Computed | undefined =>
    written.find(({ name }) => foldName(name) === foldName(column.name));
  return [
    ...table.columns.map(
      (column) => replacing(column) ?? { name: column.name, sql: quoteName(column.name), copies: column },
    ),
    ...written.filter(({ name }) => !findColumn(table.columns, name)),
  ];
}

/** Record names outlive their key's columns, but only columns that are copied are still that key. */
function followKey(table: Table, computed: readonly Computed[]): Table["records"] {
  if (!table.records) return undefined;
  const key = table.records.key.flatMap((name) => computed.find(({ copies }) => copies?.name === name)?.name ?? []);
  return { ...table.records, key: key.length === table.records.key.length ? key : [] };
}

async function compute(
  table: Table,
  computed: readonly Computed[],
  node: PlanNode,
  context: RunContext,
): Promise<Table> {
  const { engine } = context;
  const { query } = await exactQuery({ table, context }, node, async (inputs) => {
    const items = await Promise.all(
      computed.map(
        async ({ name, sql }) => `${await bindExpression(sql, table, node, inputs.context)} AS ${quoteName(name)}`,
      ),
    );
    return `SELECT ${items.join(", ")}, ${carried(table)} FROM ${namedRelation(inputs.table, node)}`;
  });
  const described = await engine.describe(`SELECT ${nameList(computed)} FROM (${query})`);
  // Subqueries and window functions need not keep the order of their input.
  const sorted = table.sorted && !computed.some(({ sql, copies }) => !copies && /\b(select|from|over)\b/i.test(sql));
  const stored = await engine.store(
    inOrder({ ...table, relation: `(${query})`, sorted }, `${convertedList(described)}, ${carried(table)}`),
  );
  if (stored.rows !== table.rows) {
    throw new OnefoldError("usage", "an expression changed the number of rows. Use an unnest or sql step for that.");
  }
  const columns: Column[] = [];
  for (const [position, { name, sql, copies }] of computed.entries()) {
    const origins = originsOf(columnsUsedBy(sql, { ...table, columns: [...table.columns, ...columns] }));
    columns.push(copies ? { ...copies, name } : { ...withoutConversion(described[position]), name, origins });
  }
  return { ...table, ...stored, columns, records: followKey(table, computed) };
}

function dropColumns(table: Table, names: readonly string[], owner: string): Table {
  const dropped = new Set(names.map((name) => requireColumn(table, name, owner)));
  const columns = table.columns.filter((column) => !dropped.has(column));
  if (columns.length === 0) throw new OnefoldError("usage", "no column would be left.");
  const kept = columns.map((column) => ({ name: column.name, sql: quoteName(column.name), copies: column }));
  const relation = `(SELECT ${wholeRow({ ...table, columns })} FROM ${table.relation})`;
  return { ...table, relation, columns, records: followKey(table, kept) };
}

/** Applies `add`, `select` and `drop`. */
export async function reshape(input: Table, node: PlanNode, context: RunContext): Promise<Table> {
  const { add, select, drop } = node.spec;
  let table = input;
  if (add) table = await within("add", () => compute(table, computedOf(table, add, true), node, context));
  if (select) table = await within("select", () => compute(table, computedOf(table, select, false), node, context));
  if (drop) table = await within("drop", async () => dropColumns(table, drop, node.name));
  return table;
}
