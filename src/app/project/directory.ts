import { readColumns, TextReader } from "../../engines/duckdb/matcher/read-columns.js";
import { cellText } from "../../matching/records/batch.js";
import { POSITION } from "../../store/resolve-files.js";
import { isAmong, type Member, membersWhere } from "./members.js";
import type { ResolvedRun } from "./resolved-run.js";

type Identity = Pick<Member, "name" | "entityId">;

/** Every record's name and entity, as two buffers that answer without a query. */
async function readDirectory(run: ResolvedRun): Promise<(position: number) => Identity> {
  const engine = await run.engine();
  const members = { relation: run.relation("members"), rows: run.records, columns: [], lineage: [], sorted: true };
  const names = new TextReader("source || ':' || key", "The key", run.records);
  const entities = new TextReader("entity_id", "entity_id", run.records);
  await readColumns(engine, members, [names, entities]);
  return (position) => ({ name: cellText(names.column, position), entityId: cellText(entities.column, position) });
}

const newUsage = (): { calls: number } => ({ calls: 0 });

/** Tells who is at each of these positions. The first call may be the only one, so it reads no more than them. */
export async function identitiesAt(
  run: ResolvedRun,
  positions: readonly number[],
): Promise<(position: number) => Identity> {
  if (positions.length > 0 && run.remember(newUsage).calls++ > 0) return run.remember(readDirectory);
  const members = positions.length > 0 ? await membersWhere(run, isAmong(POSITION, positions)) : [];
  const byPosition = new Map(members.map((member) => [member.position, member]));
  return (position) => byPosition.get(position) as Member;
}
