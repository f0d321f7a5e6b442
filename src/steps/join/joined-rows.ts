import type { JoinSpec } from "../../core/pipeline/step-schema.js";
import { carriedNames, nameList, quoteName, wholeRow } from "../../core/sql.js";
import { type Column, findColumn, ORDER, type Table } from "../../core/table.js";
import { countAll, type Dialect, type Engine } from "../../engines/engine.js";
import { nullColumn } from "../../tables/rejects.js";
import { widen } from "../../tables/stack.js";
import { keepsRightOnly, layoutOf, type Slot } from "./layout.js";
import { type LeftIndex, sameWrittenKey } from "./left-index.js";
import type { RightIndex } from "./right-index.js";
import type { Sides } from "./sides.js";
import { storeInRanges } from "./store-in-ranges.js";

export interface Indexed extends Sides {
  readonly leftIndex: LeftIndex;
  readonly rightIndex: RightIndex;
}

const MATCH: Column = { name: "_match", type: "text" };
const LARGE = 100_000;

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
function rightOnlyEntries({ leftIndex, rightIndex }: Indexed): string {
  return `(SELECT * FROM ${rightIndex.relation} AS i WHERE NOT EXISTS (SELECT 1 FROM ${leftIndex.relation} AS k WHERE k.__head = i.__head))`;
}

export async function countRightOnly(engine: Engine, join: Indexed): Promise<number> {
  if (!join.rightIndex.repeats) return join.rightIndex.rows - join.leftIndex.matchedKeys;
  return (await countAll(engine, rightOnlyEntries(join), { rows: "count(*)" })).rows;
}

/** The right rows that no left row matches, or only the first `limit` of them. */
export function rightOnlyRows(join: Indexed, limit?: number): string {
  const first = limit === undefined ? "" : ` ORDER BY __right LIMIT ${limit}`;
  return `(SELECT * FROM ${join.right.table.relation} WHERE ${ORDER} IN (SELECT __right FROM ${rightOnlyEntries(join)}${first}))`;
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
  const right = `SELECT i.__head, i.__right${taken.join("")} FROM ${join.rightIndex.relation} AS i JOIN ${join.right.table.relation} AS r ON r.${ORDER} = i.__right`;
  return `(SELECT ${nameList(join.left.key, "k")}, p.* FROM ${join.leftIndex.relation} AS k ${withUnmatched ? "LEFT" : "INNER"} JOIN (${right}) AS p ON k.__head = p.__head)`;
}

/** The lineage columns of a large table that hold one value throughout. Sorting and storing them would be wasted. */
async function constantLineage(engine: Engine, table: Table): Promise<{ name: string; value: string }[]> {
  const names = table.lineage.flatMap(({ name }) => (name === "_source" || name === "_file" ? [name] : []));
  if (table.rows < LARGE || names.length === 0) return [];
  const [first] = await engine.query<Record<string, string | null>>(
    `SELECT ${names.join(", ")} FROM ${table.relation} LIMIT 1`,
  );
  const candidates = Object.entries(first).flatMap(([name, value]) => (value === null ? [] : [{ name, value }]));
  const others = await Promise.all(
    candidates.map(({ name, value }) =>
      engine.query(
        `SELECT 1 FROM ${table.relation} WHERE ${name} IS DISTINCT FROM ${engine.dialect.literal(value)} LIMIT 1`,
      ),
    ),
  );
  return candidates.filter((_, at) => others[at].length === 0);
}

async function filteredLeft(engine: Engine, join: Indexed, matched: boolean): Promise<Table> {
  const { table } = join.left;
  const list = wholeRow(table);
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
  const constants = keepsRightOnly(spec) ? [] : await constantLineage(engine, left.table);
  const travelling = carriedNames({ ...left.table, lineage, records })
    .filter((name) => name !== ORDER && !constants.some((constant) => constant.name === name))
    .map((name) => ({ name }));

  const own = slots.map(({ column, left: from }, at) =>
    from ? filled(column, from, "l", dialect) : `p.__taken_${at} AS ${quoteName(column.name)}`,
  );
  const paired = (from: string): string =>
    `SELECT ${[...own, ...travelling.map((each) => nameList([each], "l"))].join(", ")},
       p.__right IS NOT NULL AS __both, l.${ORDER} AS __left, p.__right
     FROM ${left.table.relation} AS l JOIN ${from} AS p ON ${sameWrittenKey(left, "l", "p")}`;
  let rightOnly = "";
  if (keepsRightOnly(spec)) {
    const list = [
      ...slots.map(({ column, right: from }) => filled(column, from, "r", dialect)),
      ...lineage.map((column) => filled(column, findColumn(right.table.lineage, column.name), "r", dialect)),
    ];
    rightOnly = ` UNION ALL SELECT ${list.join(", ")}, NULL, NULL, r.${ORDER} FROM ${rightOnlyRows(join)} AS r`;
  }

  const columns = slots.map(({ column }) => column);
  const order = multiplies || keepsRightOnly(spec) ? "__left NULLS LAST, __right" : "__left";
  const list = nameList([...columns, ...travelling]);
  const stored = await storeInRanges(engine, {
    left: left.table,
    partners: partners(join, slots, how === "left" || how === "full"),
    columns: columns.length + travelling.length,
    hasRightOnly: keepsRightOnly(spec),
    query: (from, condition) =>
      `SELECT ${list}, __both FROM (${paired(from)}${rightOnly}) WHERE ${condition} ORDER BY ${order}`,
  });
  // A query can have made `_match` one of the left table's own columns.
  const match = findColumn(columns, MATCH.name) ? "__match" : MATCH.name;
  const restored = [
    ...constants.map(({ name, value }) => `${dialect.literal(value)} AS ${name}`),
    `CASE WHEN __both THEN 'both' WHEN NOT __both THEN 'left' ELSE 'right' END AS ${match}`,
  ];
  const relation = `(SELECT ${list}, ${restored.join(", ")}, ${ORDER} FROM ${stored.relation})`;
  return { ...stored, relation, columns, lineage: match === MATCH.name ? [...lineage, MATCH] : lineage, records };
}
