import { OnefoldError } from "../core/errors.js";
import type { StepNode } from "../core/graph.js";
import type { UnnestSpec } from "../core/pipeline/step-schema.js";
import { inOrder, quoteName } from "../core/sql.js";
import { type Column, findColumn, foldName, ORDER, requireColumn, type Table, uniqueNames } from "../core/table.js";
import { stageItems } from "../sources/json/stage-items.js";
import { PART, ROW, StageLoader } from "../sources/json/stage-loader.js";
import type { Produced, RunContext } from "../tables/context.js";
import { lineageList, type Rejects, rejectsTable } from "../tables/rejects.js";

/** An item's position in its array, from 0. */
const INDEX: Column = { name: "_index", type: "integer" };

/** Stages every parent's items, under the parent's `ORDER`. Returns how many parents had none. */
async function stageParents(loader: StageLoader, parents: Table, array: Column, context: RunContext): Promise<number> {
  const { stage } = loader;
  const name = quoteName(array.name);
  // Where a record held one object instead of an array, its reader flattened that into other columns.
  const flattened = parents.columns.filter((column) => foldName(column.name).startsWith(`${foldName(array.name)}__`));
  const isObject = flattened.map((column) => `${quoteName(column.name)} IS NOT NULL`).join(" OR ") || "false";
  const sql = inOrder(parents, `CAST(${ORDER} AS DOUBLE), CAST(${name} AS VARCHAR), ${isObject}`);
  let emptyParents = 0;
  await context.local.withConnection(async (connection) => {
    for await (const chunk of await connection.stream(sql)) {
      const [orders, texts, objects] = chunk.getColumns() as [number[], (string | null)[], boolean[]];
      for (const [at, text] of texts.entries()) {
        stage.startPart(orders[at]);
        if (text !== null) stageItems(stage, text, array.name);
        else if (objects[at]) stage.reject(`${array.name} is an object here, and an array in other rows.`, {});
        if (stage.row === 0) emptyParents++;
      }
      loader.loadAhead();
    }
  });
  context.signal.throwIfAborted();
  return emptyParents;
}

/** An item's column whose name a kept column has is named after the array, as in `items__id`. */
function outputColumns(kept: readonly Column[], items: readonly Column[], array: Column): Column[] {
  const itemName = ({ name }: Column): string => (findColumn(kept, name) ? `${array.name}__${name}` : name);
  const names = uniqueNames([...kept.map(({ name }) => name), ...items.map(itemName)]);
  const columns = [...kept, ...items.map((column) => ({ ...column, origins: array.origins }))];
  return columns.map((column, position) => ({ ...column, name: names[position] }));
}

async function parentRejects(loader: StageLoader, parents: Table, { engine, local }: RunContext): Promise<Rejects[]> {
  if (loader.stage.rejected === 0) return [];
  const lineage = `(SELECT ${lineageList(parents, local.dialect)}, ${ORDER} FROM ${parents.relation})`;
  const rejects = await local.store(
    `SELECT parent.*, reason, raw FROM ${loader.rejects()} bad JOIN ${lineage} parent ON parent.${ORDER} = bad.${PART}`,
  );
  return [await engine.fromLocal(await rejectsTable(local, [rejects]))];
}

/** Items are read as a JSON file's records are, which happens in the local engine whichever one runs the steps. */
export async function unnestStep(node: StepNode, context: RunContext): Promise<Produced> {
  const { engine, local } = context;
  const { from, column, keep } = node.spec.unnest as UnnestSpec;
  const parents = await engine.toLocal(await context.table(from));
  const array = requireColumn(parents, column, from);
  if (array.type !== "json" && array.type !== "text") {
    throw new OnefoldError(
      "data",
      `unnest needs a column of JSON arrays, but ${from}'s ${array.name} is ${array.type}.`,
    );
  }
  const kept =
    keep?.map((name) => requireColumn(parents, name, from)) ?? parents.columns.filter((each) => each !== array);

  const loader = new StageLoader(node, context);
  const emptyParents = await stageParents(loader, parents, array, context);
  const items = await loader.load();
  // With no items, the declared columns stand in for theirs, and some of those are the parent's.
  const itemColumns = items.columns.filter(({ name }) => items.rows > 0 || !findColumn(kept, name));
  const columns = outputColumns(kept, itemColumns, array);
  const lineage = parents.lineage.filter(({ name }) => name !== INDEX.name);
  const values = [
    ...kept.map(({ name }) => `parent.${quoteName(name)}`),
    ...itemColumns.map(({ name }) => `item.${quoteName(name)}`),
  ];
  const list = [
    ...values.map((value, position) => `${value} AS ${quoteName(columns[position].name)}`),
    ...lineage.map(({ name }) => `parent.${quoteName(name)}`),
    `item.${ROW} - 1 AS ${INDEX.name}`,
    `item.${ORDER}`,
  ];
  const stored = await local.store(
    `SELECT ${list.join(", ")} FROM ${items.relation} item
     JOIN ${parents.relation} parent ON parent.${ORDER} = item.${PART} ORDER BY item.${ORDER}`,
  );
  await local.release(items);
  const table = await engine.fromLocal({ ...stored, columns, lineage: [...lineage, INDEX] });
  return { table, figures: { emptyParents }, rejects: await parentRejects(loader, parents, context) };
}
