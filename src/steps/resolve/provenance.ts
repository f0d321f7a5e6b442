import { inOrder, quoteName } from "../../core/sql.js";
import { ORDER, RECORD_KEY, RECORD_SOURCE, type Table } from "../../core/table.js";
import { countAll } from "../../engines/engine.js";
import { VERDICT } from "../../engines/matcher.js";
import { PIN_RULE } from "../../store/resolve-files.js";
import type { Pin } from "./decided.js";
import { type Entities, textColumns } from "./entities.js";

const { cluster, position, seat } = VERDICT;

async function countValues({ engine, survivors, survived }: Entities, golden: Table): Promise<number> {
  const counts = survivors.map(({ column, choice }, at) => [
    at,
    choice.keepsAll ? `(SELECT count(*) FROM (${survived.winners(at)}))` : `count(${quoteName(column.name)})`,
  ]);
  const byColumn = await countAll(engine, golden.relation, Object.fromEntries([...counts, ["none", "0 * count(*)"]]));
  return Object.values(byColumn).reduce((sum, count) => sum + count, 0);
}

/** A row for each golden value that is not null, entity by entity. With `limit`, only the first entities' rows are made. */
export async function provenanceTable(
  entities: Entities,
  golden: Table,
  pins: readonly Pin[],
  limit?: number,
): Promise<Table> {
  const { engine, named, survivors, survived, ids } = entities;
  const { literal } = engine.dialect;
  const isCut = limit !== undefined && limit < golden.rows;
  const { last } = isCut
    ? await countAll(engine, `(${inOrder(golden, ORDER)} LIMIT ${limit})`, { last: `max(${ORDER})` })
    : { last: Number.MAX_SAFE_INTEGER };
  const early = (relation: string): string => `(SELECT * FROM ${relation} WHERE ${cluster} <= ${last})`;

  const labels = survivors.map(({ column, choice }, at) => `(${at}, ${literal(column.name)}, ${literal(choice.rule)})`);
  const pinned = pins.map(({ column, order }) => `(l.name = ${literal(column)} AND n.${ORDER} = ${order})`);
  const rule = pins.length > 0 ? `CASE WHEN ${pinned.join(" OR ")} THEN '${PIN_RULE}' ELSE l.rule END` : "l.rule";
  const winners = survivors.map((_, at) => `SELECT *, ${at} AS place FROM ${early(`(${survived.winners(at)})`)}`);
  const [stored, rows] = await Promise.all([
    engine.storeNumbered(
      `SELECT i.entity_id, l.name AS "column", n.${RECORD_SOURCE} AS source, n.${RECORD_KEY} AS key, ${rule} AS rule
       FROM (${winners.join(" UNION ALL ")}) AS w
       JOIN ${early(named)} AS n ON n.${position} = w.${position}
       JOIN ${early(ids.relation)} AS i ON i.${cluster} = w.${cluster}
       JOIN (VALUES ${labels.join(", ")}) AS l(place, name, rule) ON l.place = w.place
       ORDER BY w.${cluster}, w.place, n.${seat}`,
    ),
    isCut ? countValues(entities, golden) : undefined,
  ]);
  const columns = textColumns("entity_id", "column", "source", "key", "rule");
  return { ...stored, rows: rows ?? stored.rows, columns, lineage: [] };
}
