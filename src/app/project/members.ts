import { joinRecordName } from "../../core/record-name.js";
import { quoteName } from "../../core/sql.js";
import { duckdbDialect } from "../../engines/duckdb/dialect.js";
import { POSITION } from "../../store/resolve-files.js";
import type { ResolvedRun } from "./resolved-run.js";
import type { SourceRecord, Values } from "./results.js";

/** A record without its values, with its position among the step's records. */
export interface Member extends Omit<SourceRecord, "file" | "row" | "values"> {
  readonly position: number;
}

export type RecordContent = Pick<SourceRecord, "file" | "row" | "values">;

/** SQL that is true where the column holds one of the values. */
export function isAmong(column: string, values: readonly (string | number)[]): string {
  const literals = [...new Set(values)].map((value) =>
    typeof value === "number" ? value : duckdbDialect.literal(value),
  );
  return literals.length > 0 ? `${column} IN (${literals.join(", ")})` : "false";
}

export function groupBy<Item, Key>(items: readonly Item[], keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const group = groups.get(keyOf(item)) ?? [];
    group.push(item);
    groups.set(keyOf(item), group);
  }
  return groups;
}

export const namesOf = (members: readonly Pick<Member, "name">[]): string[] => members.map(({ name }) => name);

/** The members that meet an SQL condition, in order of position. */
export async function membersWhere(run: ResolvedRun, condition: string): Promise<Member[]> {
  const rows = await run.query<Omit<Member, "name" | "keyed">>(
    `SELECT source, key, entity_id AS "entityId", nullif(matched_by, '') AS "matchedBy",
       round(CAST(score AS DOUBLE), 6) AS score, CAST(${POSITION} AS DOUBLE) AS position
     FROM ${run.relation("members")} WHERE ${condition} ORDER BY ${POSITION}`,
  );
  const keyed = new Set(run.resolution.sources.flatMap(({ name, keyed }) => (keyed ? [name] : [])));
  return rows.map((row) => ({ name: joinRecordName(row), ...row, keyed: keyed.has(row.source) }));
}

export function membersOf(run: ResolvedRun, entityIds: readonly string[]): Promise<Member[]> {
  return membersWhere(run, isAmong("entity_id", entityIds));
}

/** By position, each record's values as text and where it was read. */
export async function contentsAt(run: ResolvedRun, positions: readonly number[]): Promise<Map<number, RecordContent>> {
  const { columns } = run.resolution;
  const texts = columns.map((column) => duckdbDialect.asText(quoteName(column.name), column));
  const rows = await run.query<{ position: number; file: string | null; row: number | null; texts: (string | null)[] }>(
    `SELECT CAST(${POSITION} AS DOUBLE) AS "position", _file AS "file", CAST(_row AS DOUBLE) AS "row", [${texts.join(", ")}] AS texts
     FROM (SELECT * FROM ${run.relation("records")} WHERE ${isAmong(POSITION, positions)})`,
  );
  const valuesOf = (cells: (string | null)[]): Values =>
    Object.fromEntries(columns.map(({ name }, at) => [name, cells[at]]));
  return new Map(rows.map(({ position, file, row, texts }) => [position, { file, row, values: valuesOf(texts) }]));
}

export async function withValues(run: ResolvedRun, members: readonly Member[]): Promise<SourceRecord[]> {
  const contents = await contentsAt(
    run,
    members.map(({ position }) => position),
  );
  return members.map(({ position, ...member }) => ({ ...member, ...(contents.get(position) as RecordContent) }));
}
