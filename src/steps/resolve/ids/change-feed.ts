import { nameList } from "../../../core/sql.js";
import { ORDER, type Table } from "../../../core/table.js";
import type { Engine } from "../../../engines/engine.js";
import { CHANGE_COLUMNS } from "../columns.js";

/** Numbers this run's changes on from the `earlier` ones: kind by kind, and by id within a kind. */
export async function changesTable(
  engine: Engine,
  kinds: readonly string[],
  run: number,
  earlier: number,
): Promise<Table> {
  const all = kinds.map((query, at) => `SELECT *, ${at} AS kind FROM (${query})`).join(" UNION ALL ");
  const sequence = `${earlier} + row_number() OVER (ORDER BY kind, entity_id, previous_id)`;
  const stored = await engine.store(
    `SELECT ${sequence} AS sequence, change, entity_id, previous_id FROM (${all}) ORDER BY 1`,
  );
  const relation = `(SELECT *, CAST(${run} AS BIGINT) AS run, sequence AS ${ORDER} FROM ${stored.relation})`;
  return { ...stored, relation, columns: CHANGE_COLUMNS, lineage: [], keepWhole: true };
}

export function historyTable(earlier: Table | undefined, changes: Table): Table {
  if (!earlier) return changes;
  const selects = [earlier, changes].map(
    ({ relation }) => `SELECT ${nameList(CHANGE_COLUMNS)}, ${ORDER} FROM ${relation}`,
  );
  return {
    ...changes,
    relation: `(${selects.join(" UNION ALL ")})`,
    rows: earlier.rows + changes.rows,
    sorted: earlier.sorted && changes.sorted,
  };
}
