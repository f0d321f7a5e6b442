import { nameList, quoteName } from "../../core/sql.js";
import { ORDER, requireColumn, type Table } from "../../core/table.js";
import type { LocalEngine } from "../../engines/duckdb/engine.js";
import { countAll } from "../../engines/engine.js";
import { isBlank } from "../../tables/key.js";
import { stackTables } from "../../tables/stack.js";

export interface Folded {
  readonly table: Table;
  /** Rows of the copy that a fetched row took the place of, or that had no key. */
  readonly replaced: number;
}

/** The copy with the fetched rows folded in by key. A changed row keeps its place, and `_row` counts the result. */
export async function foldChanges(
  local: LocalEngine,
  copy: Table,
  fetched: Table,
  keyNames: readonly string[],
): Promise<Folded> {
  const layers = [copy, fetched].map((table, isNew) => ({
    name: "",
    table: {
      ...table,
      relation: `(SELECT *, ${isNew} AS __new FROM ${table.relation})`,
      lineage: [...table.lineage, { name: "__new", type: "integer" } as const],
    },
  }));
  const { table: both } = await stackTables(local, layers);
  const { columns } = both;
  const key = keyNames.map((name) => requireColumn(both, name, "the source"));

  // Nothing could ever replace a row without a key, so it stays only for the run that fetched it.
  const changedKeys = `SELECT ${key.map(({ name }, at) => `${quoteName(name)} AS __key_${at}`).join(", ")},
    min(${ORDER}) AS __place FROM ${both.relation} GROUP BY ALL HAVING max(__new) = 1`;
  const sameKey = key.map(({ name }, at) => `${quoteName(name)} = __key_${at}`).join(" AND ");
  const stored = await local.storeNumbered(
    `SELECT ${nameList(columns)}, _source, _file FROM ${both.relation} LEFT JOIN (${changedKeys}) ON ${sameKey}
     WHERE __new = 1 OR (__place IS NULL AND NOT (${key.map(isBlank).join(" OR ")}))
     ORDER BY coalesce(__place, ${ORDER}), ${ORDER}`,
  );
  const { replaced } = await countAll(local, `${both.relation} WHERE __new = 0`, {
    replaced: `count(*) FILTER (WHERE ${key.map(isBlank).join(" OR ")} OR EXISTS (SELECT 1 FROM (${changedKeys}) WHERE ${sameKey}))`,
  });
  const relation = `(SELECT *, ${ORDER} + 1 AS _row FROM ${stored.relation})`;
  return { table: { ...stored, relation, columns, lineage: copy.lineage }, replaced };
}
