import type { JoinSpec } from "../../core/pipeline/step-schema.js";
import { carriedNames, nameList, quoteName } from "../../core/sql.js";
import { type Column, findColumn, ORDER, type Table } from "../../core/table.js";
import type { Dialect, Engine } from "../../engines/engine.js";
import { nullColumn } from "../../tables/rejects.js";
import { widen } from "../../tables/stack.js";
import { keepsRightOnly, layoutOf, type Slot } from "./layout.js";
import { type LeftIndex, sameWrittenKey } from "./left-index.js";
import type { RightIndex } from "./right-index.js";
import type { Sides } from "./sides.js";

export interface Indexed extends Sides {
  readonly leftIndex: LeftIndex;
  readonly rightIndex: RightIndex;
}

const MATCH: Column = { name: "_match", type: "text" };

/** The left rows that have a partner, or those that have none. `keys` can narrow the index. */
export function leftRowsWhere(
  { left, leftIndex }: Indexed,
  matched: boolean,
  keys: string = leftIndex.relation,
): string {
  const wanted = `${matched ? "" : "NOT "}k.__matched AND ${sameWrittenKey(left, "l", "k")}`;
  return `(SELECT * FROM ${left.table.relation} AS l WHERE EXISTS (SELECT 1 FROM ${keys} AS k WHERE ${wanted}))`;
}

/** The index entries of the right rows that no left row matches. */
export function rightOnlyEntries({ leftIndex, rightIndex }: Indexed): string {
  return `(SELECT * FROM ${rightIndex.relation} AS i WHERE NOT EXISTS (SELECT 1 FROM ${leftIndex.relation} AS k WHERE k.__key = i.__key))`;
}

export function rightOnlyRows(join: Indexed): string {
  return `(SELECT * FROM ${join.right.table.relation} WHERE ${ORDER} IN (SELECT __right FROM ${rightOnlyEntries(join)}))`;
}

function filled(column: Column, from: Column | undefined, alias: string, dialect: Dialect): string {
  if (!from) return nullColumn(column, dialect);
  return `${widen(`${alias}.${quoteName(from.name)}`, from, column, dialect)} AS ${quoteName(column.name)}`;
}

/** Every left key as written, with the taken values of each of its partners. */
function partners(join: Indexed, slots: readonly Slot[], withUnmatched: boolean): string {
  const taken = slots.flatMap(({ left, right }, at) =>
    right && !left ? [`, r.${quoteName(right.name)} AS __taken_${at}`] : [],
  );
  const right = `SELECT i.__key, i.__right${taken.join("")} FROM ${join.rightIndex.relation} AS i JOIN ${join.right.table.relation} AS r ON r.${ORDER} = i.__right`;
  return `(SELECT ${nameList(join.left.key, "k")}, p.* FROM ${join.leftIndex.relation} AS k ${withUnmatched ? "LEFT" : "INNER"} JOIN (${right}) AS p ON k.__key = p.__key)`;
}

async function filteredLeft(engine: Engine, join: Indexed, matched: boolean): Promise<Table> {
  const { table } = join.left;
  const list = nameList([...table.columns, ...carriedNames(table).map((name) => ({ name }))]);
  return {
    ...table,
    keepWhole: false,
    ...(await engine.store(`SELECT ${list} FROM ${leftRowsWhere(join, matched)} ORDER BY ${ORDER}`)),
  };
}

/** The joined rows: in the left table's order, with right-only rows after them. */
export async function joinedRows(engine: Engine, spec: JoinSpec, join: Indexed): Promise<Table> {
  const { how = "left" } = spec;
  if (how === "semi" || how === "anti") return filteredLeft(engine, join, how === "semi");

  const { dialect } = engine;
  const { left, right } = join;
  const slots = layoutOf(spec, join);
  const lineage = left.table.lineage.filter(({ name }) => name !== MATCH.name);
  const multiplies = spec.duplicates === "all";
  // A record's name must stay on exactly one row.
  const records = multiplies || keepsRightOnly(spec) ? undefined : left.table.records;
  const travelling = carriedNames({ ...left.table, lineage, records }).flatMap((name) =>
    name === ORDER ? [] : [{ name }],
  );

  const own = slots.map(({ column, left: from }, at) =>
    from ? filled(column, from, "l", dialect) : `p.__taken_${at} AS ${quoteName(column.name)}`,
  );
  const branches = [
    `SELECT ${[...own, ...travelling.map((each) => nameList([each], "l"))].join(", ")},
       CASE WHEN p.__right IS NULL THEN 'left' ELSE 'both' END AS _match, l.${ORDER} AS __left, p.__right
     FROM ${left.table.relation} AS l JOIN ${partners(join, slots, how === "left" || how === "full")} AS p ON ${sameWrittenKey(left, "l", "p")}`,
  ];
  if (keepsRightOnly(spec)) {
    const list = [
      ...slots.map(({ column, right: from }) => filled(column, from, "r", dialect)),
      ...lineage.map((column) => filled(column, findColumn(right.table.lineage, column.name), "r", dialect)),
    ];
    branches.push(`SELECT ${list.join(", ")}, 'right', NULL, r.${ORDER} FROM ${rightOnlyRows(join)} AS r`);
  }

  const columns = slots.map(({ column }) => column);
  const order = multiplies || keepsRightOnly(spec) ? "__left NULLS LAST, __right" : "__left";
  const stored = await engine.storeNumbered(
    `SELECT ${nameList([...columns, ...travelling, MATCH])} FROM (${branches.join(" UNION ALL ")}) ORDER BY ${order}`,
  );
  return { ...stored, columns, lineage: [...lineage, MATCH], records };
}
