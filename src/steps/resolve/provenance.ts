import { countWhere, inOrder, quoteName } from "../../core/sql.js";
import { ORDER, RECORD_KEY, RECORD_SOURCE, type Table } from "../../core/table.js";
import { countAll } from "../../engines/engine.js";
import { VERDICT } from "../../engines/matcher.js";
import { PIN_RULE, winnerColumn } from "../../store/resolve-files.js";
import { texts } from "./columns.js";
import type { Pin } from "./decided.js";
import type { Entities } from "./entities.js";

const { cluster, position, seat, size } = VERDICT;

/** What a record gave to one column of its entity. A record's marks are one letter for each column. */
const [NOTHING, VALUE, PINNED_VALUE] = ["'-'", "'v'", "'p'"];

function marksOf({ survivors, survived }: Entities, pins: readonly Pin[]): string {
  const marks = survivors.map(({ column, choice }, at) => {
    const gave = choice.keepsAll
      ? `r.${position} IN (${survived.listed(at)})`
      : `r.${quoteName(column.name)} IS NOT NULL AND (r.${size} = 1 OR w.${winnerColumn(at)} = r.${position})`;
    const pinned = pins.flatMap((pin) => (pin.column === column.name ? [pin.order] : []));
    const mark =
      pinned.length > 0
        ? `CASE WHEN r.${ORDER} IN (${pinned.join(", ")}) THEN ${PINNED_VALUE} ELSE ${VALUE} END`
        : VALUE;
    return `CASE WHEN ${gave} THEN ${mark} ELSE ${NOTHING} END`;
  });
  return `concat(${marks.join(", ")})`;
}

async function countValues({ engine, survivors, survived }: Entities, golden: Table): Promise<number> {
  const counts = survivors.map(({ column, choice }, at) =>
    choice.keepsAll ? `(SELECT count(*) FROM (${survived.listed(at)}))` : `count(${quoteName(column.name)})`,
  );
  const { values } = await countAll(engine, golden.relation, { values: [countWhere("false"), ...counts].join(" + ") });
  return values;
}

/**
 * A row for each golden value that is not null, by entity and then by record. Only a row for each record is stored,
 * and it is spread over the columns as it is read. With `limit`, only that many entities' rows are there.
 */
export async function provenanceTable(
  entities: Entities,
  golden: Table,
  pins: readonly Pin[],
  limit?: number,
): Promise<Table> {
  const { engine, inputs, members, survivors, survived, ids } = entities;
  const { literal, nth, series } = engine.dialect;
  const firstEntities = `SELECT max(${ORDER}) FROM (${inOrder(golden, ORDER)} LIMIT ${limit})`;
  const [givers, rows] = await Promise.all([
    engine.storeNumbered(
      `SELECT i.entity_id, n.${RECORD_SOURCE} AS source, n.${RECORD_KEY} AS key, ${marksOf(entities, pins)} AS marks
       FROM ${members} AS r JOIN ${inputs.names.relation} AS n ON n.${ORDER} = r.${ORDER}
       JOIN ${ids.relation} AS i ON i.${cluster} = r.${cluster} LEFT JOIN ${survived.voted} AS w ON w.${cluster} = r.${cluster}
       ${limit === undefined ? "" : `WHERE r.${cluster} <= (${firstEntities})`} ORDER BY r.${cluster}, r.${seat}`,
    ),
    countValues(entities, golden),
  ]);

  const byPlace = (labels: readonly string[]): string => nth("place", labels.map(literal));
  const mark = "substr(marks, place, 1)";
  const relation = `(SELECT entity_id, ${byPlace(survivors.map(({ column }) => column.name))} AS "column", source, key,
      CASE WHEN ${mark} = ${PINNED_VALUE} THEN '${PIN_RULE}' ELSE ${byPlace(survivors.map(({ choice }) => choice.rule))} END AS rule,
      ${ORDER} * ${survivors.length} + place AS ${ORDER}
    FROM (SELECT *, ${series("1", String(survivors.length))} AS place FROM ${givers.relation}) WHERE ${mark} <> ${NOTHING})`;
  const columns = texts("entity_id", "column", "source", "key", "rule");
  return { relation, rows, columns, lineage: [], sorted: givers.sorted };
}
