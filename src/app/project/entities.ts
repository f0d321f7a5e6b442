import { NotFoundError } from "./errors.js";
import { isAmong, type Member, membersOf } from "./members.js";
import { entityIdIn, requireMembers } from "./references.js";
import type { ResolvedRun } from "./resolved-run.js";
import type { Change } from "./results.js";

/** Where a reference leads. An entity without members is retired. */
export interface FoundEntity {
  readonly entityId: string;
  readonly redirectedFrom?: string;
  readonly members: readonly Member[];
}

/** Every change that mentions the id, oldest first. */
export function historyOf(run: ResolvedRun, id: string): Promise<Change[]> {
  const mentioning = (column: string): string =>
    `SELECT CAST(sequence AS DOUBLE) AS sequence, CAST(run AS DOUBLE) AS run, change, entity_id AS "entityId", previous_id AS "previousId"
     FROM ${run.relation("history")} WHERE ${isAmong(column, [id])}`;
  return run.query<Change>(`${mentioning("entity_id")} UNION ${mentioning("previous_id")} ORDER BY sequence`);
}

/** Follows an id through its merges. Nothing, for an id that was never issued. */
export async function followId(run: ResolvedRun, id: string): Promise<FoundEntity | undefined> {
  const members = await membersOf(run, [id]);
  if (members.length > 0) return { entityId: id, members };
  const history = await historyOf(run, id);
  if (history.length === 0) return undefined;
  const merger = history.findLast(({ change, previousId }) => change === "merged" && previousId === id);
  if (!merger) return { entityId: id, members };
  return { ...((await followId(run, merger.entityId)) as FoundEntity), redirectedFrom: id };
}

/** Takes an entity id, past or present, or a record's name. */
export async function requireEntity(run: ResolvedRun, reference: string): Promise<FoundEntity> {
  const id = entityIdIn(reference);
  if (id === undefined) {
    const [named] = await requireMembers(run, [reference]);
    return { entityId: named.entityId, members: await membersOf(run, [named.entityId]) };
  }
  const entity = await followId(run, id);
  if (!entity) throw new NotFoundError(`${run.step} has never had an entity ${id}.`);
  return entity;
}
