import type { ColumnType } from "../../core/table.js";
import { type GoldenColumn, POSITION, winnerColumn } from "../../store/resolve-files.js";
import { contentsAt, isAmong, type RecordContent } from "./members.js";
import type { ResolvedRun } from "./resolved-run.js";
import type { EntitySummary } from "./results.js";

const BARE_IN_JSON: readonly ColumnType[] = ["integer", "decimal", "float", "boolean", "json"];

/** An entity's size, and the position of one of its records. */
export interface EntitySize {
  readonly entityId: string;
  readonly recordCount: number;
  readonly first: number;
}

/** For each entity and golden column, the positions of the records that gave the value. A lone record gives all. */
export async function winnersOf(run: ResolvedRun, entities: readonly EntitySize[]): Promise<number[][][]> {
  const merged = entities.flatMap(({ entityId, recordCount }) => (recordCount > 1 ? [entityId] : []));
  const query = (): Promise<Record<string, string | null>[]> =>
    run.query(`SELECT * FROM ${run.relation("winners")} WHERE ${isAmong("entity_id", merged)}`);
  const rows = new Map((merged.length > 0 ? await query() : []).map((row) => [row.entity_id, row]));
  return entities.map(({ entityId, first }) => {
    const row = rows.get(entityId);
    return run.resolution.columns.map((_, place) =>
      row ? [JSON.parse(String(row[winnerColumn(place)])) ?? []].flat() : [first],
    );
  });
}

/** The golden value that the winning records' values make. */
export function goldenText({ rule, type }: GoldenColumn, winning: readonly (string | null)[]): string | null {
  const values = winning.filter((value) => value !== null);
  if (values.length === 0) return null;
  if (rule !== "all") return values[0];
  return BARE_IN_JSON.includes(type) ? `[${values.join()}]` : JSON.stringify(values);
}

/** The sizes of the entities whose members meet an SQL condition, largest first. */
export function sizesWhere(run: ResolvedRun, condition: string, limit: number): Promise<EntitySize[]> {
  return run.query<EntitySize>(
    `SELECT entity_id AS "entityId", CAST(count(*) AS DOUBLE) AS "recordCount", CAST(min(${POSITION}) AS DOUBLE) AS "first"
     FROM ${run.relation("members")} WHERE ${condition} GROUP BY entity_id ORDER BY 2 DESC, 1 LIMIT ${limit}`,
  );
}

export async function summariesOf(run: ResolvedRun, entities: readonly EntitySize[]): Promise<EntitySummary[]> {
  const winners = await winnersOf(run, entities);
  const contents = await contentsAt(run, winners.flat(2));
  return entities.map(({ entityId, recordCount }, at) => {
    const values = run.resolution.columns.map((column, place) => {
      const winning = winners[at][place].map(
        (position) => (contents.get(position) as RecordContent).values[column.name],
      );
      return [column.name, goldenText(column, winning)];
    });
    return { entityId, recordCount, values: Object.fromEntries(values) };
  });
}
