import { OnefoldError } from "../core/errors.js";
import type { StepNode } from "../core/graph.js";
import { carried, quoteName } from "../core/sql.js";
import { namesByAlias, tableReferences } from "../core/sql-scan.js";
import { type Column, findColumn, foldName, type Origin, originsOf, type Table, uniqueNames } from "../core/table.js";
import { suggest } from "../core/words.js";
import type { Produced, RunContext } from "../tables/context.js";
import { exactQuery } from "../tables/exact-decimals.js";
import { bindTables, convertedList, withoutConversion } from "../tables/user-sql.js";

/** Follows a result column back through the query's aliases to the input columns that it mentions. */
function originsOfResult(name: string, sql: string, inputs: readonly Column[]): Origin[] {
  const aliases = namesByAlias(sql);
  const reached = new Set(aliases.get(foldName(name)) ?? [foldName(name)]);
  for (const each of reached) for (const used of aliases.get(each) ?? []) reached.add(used);
  return originsOf(inputs.filter((column) => reached.has(foldName(column.name))));
}

function explainUnknownTable(error: unknown, sql: string, context: RunContext): unknown {
  const known = context.plan.nodes.map(({ name }) => name);
  const unknown = tableReferences(sql).find(({ name }) => !known.some((each) => foldName(each) === name));
  if (
    !unknown ||
    !(error instanceof OnefoldError) ||
    !/^Catalog Error: Table|TABLE_OR_VIEW_NOT_FOUND/.test(error.message)
  )
    return error;
  return new OnefoldError(
    "usage",
    `sql reads ${unknown.name}, which is no table. ${suggest(unknown.name, known, "tables")}`,
  );
}

export async function sqlStep(node: StepNode, context: RunContext): Promise<Produced> {
  const { engine } = context;
  const sql = (node.spec.sql as string).replace(/;(?:\s|--[^\n']*(?:\n|$))*$/, "");
  const { query } = await exactQuery(
    { table: undefined, context },
    node,
    async (inputs) => `${await bindTables(sql, node, inputs.context)}\n`,
  );
  const described = await engine.describe(query).catch((error) => {
    throw explainUnknownTable(error, sql, context);
  });
  const names = uniqueNames(
    described.map(({ name }) => name),
    false,
  );
  const renamed = described.map((column, position) => ({ ...column, name: names[position] }));
  const asWritten = names.every((name, position) => name === described[position].name);
  const stored = await engine.storeNumbered(
    asWritten ? query : `SELECT * FROM (${query}) AS result(${names.map(quoteName).join(", ")})`,
  );

  const inputs = (await Promise.all(node.inputs.map(context.table))).flatMap(({ columns }) => columns);
  const columns = renamed.map((column) => ({
    ...withoutConversion(column),
    declared: findColumn(inputs, column.name)?.declared,
    origins: originsOfResult(column.name, sql, inputs),
  }));
  const table: Table = { ...stored, columns, lineage: [] };
  return {
    table: { ...table, relation: `(SELECT ${convertedList(renamed)}, ${carried(table)} FROM ${stored.relation})` },
  };
}
