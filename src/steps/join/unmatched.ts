import { carried, nameList, quoteName, wholeRow } from "../../core/sql.js";
import { type Column, ORDER, type Table, uniqueNames } from "../../core/table.js";
import type { Engine } from "../../engines/engine.js";
import type { Part } from "../../tables/context.js";
import { emptyTable } from "../../tables/rejects.js";
import { countRightOnly, type Indexed, leftRowsWhere, rightOnlyRows } from "./joined-rows.js";
import { nearMisses } from "./near-misses.js";
import { keyOf, type Side, writtenKeyOf } from "./sides.js";

interface Unmatched {
  readonly side: Side;
  readonly rows: number;
  readonly relation: string;
  /** The other side's keys, as `nearMisses` takes them. */
  readonly known: string;
}

async function withSuggestions(
  engine: Engine,
  join: Indexed,
  { side, rows, relation, known }: Unmatched,
  limit?: number,
): Promise<Table> {
  const { table } = side;
  const name = uniqueNames([...table.columns.map((column) => column.name), "potential_matches"])[table.columns.length];
  const columns: Column[] = [...table.columns, { name, type: "text" }];
  if (rows === 0)
    return { ...emptyTable([...columns, ...table.lineage], engine.dialect), columns, lineage: table.lineage };

  const first = limit === undefined ? "" : ` ORDER BY ${ORDER} LIMIT ${limit}`;
  const keyed = await engine.store(
    `SELECT *, ${keyOf(side, join.rules, engine.dialect)} AS __key FROM (SELECT ${wholeRow(table)} FROM ${relation}${first})`,
  );
  const stored = await engine.store(
    `SELECT ${nameList(table.columns, "u")}, n.__nearest AS ${quoteName(name)}, ${carried(table, "u")}
     FROM ${keyed.relation} AS u LEFT JOIN ${await nearMisses(engine, keyed.relation, known)} AS n ON u.__key = n.__key ORDER BY u.${ORDER}`,
  );
  return { ...table, ...stored, rows, columns, keepWhole: false };
}

/** `NAME.unmatched` and `NAME.unmatchedRight`: each side's rows without a partner, and the other's nearest key. */
export function unmatchedParts(engine: Engine, join: Indexed): Record<string, Part> {
  const { left, right, leftIndex, rightIndex } = join;
  return {
    unmatched(limit) {
      // The first rows can only be of the keys that appear first.
      const keys =
        limit === undefined
          ? undefined
          : `(SELECT * FROM ${leftIndex.relation} WHERE NOT __matched ORDER BY __first LIMIT ${limit})`;
      const known = `(SELECT __key, __written, __right AS __entry FROM ${rightIndex.relation})`;
      const rows = left.table.rows - leftIndex.matched;
      return withSuggestions(
        engine,
        join,
        { side: left, rows, relation: leftRowsWhere(join, false, keys), known },
        limit,
      );
    },
    async unmatchedRight(limit) {
      const rows = await countRightOnly(engine, join);
      const known = `(SELECT __key, ${writtenKeyOf(left, engine.dialect)} AS __written, __first AS __entry FROM ${leftIndex.relation})`;
      return withSuggestions(engine, join, { side: right, rows, relation: rightOnlyRows(join, limit), known }, limit);
    },
  };
}
