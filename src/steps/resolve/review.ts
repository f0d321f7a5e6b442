import { ORDER, type Table } from "../../core/table.js";
import { countAll } from "../../engines/engine.js";
import { VERDICT } from "../../engines/matcher.js";
import { scoreValue } from "../records/settings.js";
import { integers, SCORE, texts } from "./columns.js";
import type { Decided } from "./decided.js";
import type { Entities } from "./entities.js";
import { RECORD_NAME } from "./read-inputs.js";

const { cluster, position } = VERDICT;

export interface Queue {
  readonly relation: string;
  readonly rows: number;
}

/** The doubtful pairs, less those between two entities that a steward has already set apart. */
export async function openPairs({ engine, resolved }: Entities, { pairs }: Decided): Promise<Queue> {
  const apart = pairs.flatMap(({ left, right, same }) => (same ? [] : [`(${left}, ${right})`, `(${right}, ${left})`]));
  if (apart.length === 0) return { relation: resolved.review, rows: resolved.reviewPairs };
  const ends = (column: string): string =>
    `JOIN ${resolved.verdicts} AS a ON a.${column} = p.__left JOIN ${resolved.verdicts} AS b ON b.${column} = p.__right`;
  const settled = `SELECT a.${cluster} AS one, b.${cluster} AS other FROM (VALUES ${apart.join(", ")}) AS p(__left, __right) ${ends(ORDER)}`;
  const relation = `(SELECT p.* FROM ${resolved.review} AS p ${ends(position)}
    WHERE NOT EXISTS (SELECT 1 FROM (${settled}) AS s WHERE s.one = a.${cluster} AND s.other = b.${cluster}))`;
  return { relation, ...(await countAll(engine, relation, { rows: "count(*)" })) };
}

/** The queue by record name, most valuable first. The smaller name of a pair is its left. */
export async function reviewTable({ engine, named, ids }: Entities, queue: Queue): Promise<Table> {
  const wanted = `SELECT __left FROM ${queue.relation} UNION ALL SELECT __right FROM ${queue.relation}`;
  const { relation: records } = await engine.store(
    `SELECT ${RECORD_NAME} AS name, CAST(${position} AS BIGINT) AS record, entity_id
     FROM ${named} AS n JOIN ${ids.relation} AS i USING (${cluster}) WHERE ${position} IN (${wanted})`,
  );
  const sides = (column: string, left: string, right: string): string =>
    `CASE WHEN a.name < b.name THEN a.${column} ELSE b.${column} END AS "${left}",
     CASE WHEN a.name < b.name THEN b.${column} ELSE a.${column} END AS "${right}"`;
  const stored = await engine.storeNumbered(
    `SELECT ${sides("name", "left", "right")}, ${scoreValue("q.__score")} AS score, q.__reason AS reason,
       ${sides("record", "_left_record", "_right_record")}, ${sides("entity_id", "_left_entity", "_right_entity")}
     FROM ${queue.relation} AS q JOIN ${records} AS a ON a.record = q.__left JOIN ${records} AS b ON b.record = q.__right
     ORDER BY q.__value DESC, 1, 2`,
  );
  return {
    ...stored,
    columns: [...texts("left", "right"), SCORE, ...texts("reason")],
    lineage: [...integers("_left_record", "_right_record"), ...texts("_left_entity", "_right_entity")],
    keepWhole: true,
  };
}
