import type { Store } from "./database.js";
import { type Decision, inForceAt, selectDecisions } from "./decisions.js";

/** By step, the revision of the decisions that the current run obeyed. */
export type SeenRevisions = Readonly<Record<string, number>>;

/** In force now and not when the run read them, or the reverse. `?1` is the `SeenRevisions` as JSON. */
const PENDING = `SELECT number FROM json_each(?1) AS seen CROSS JOIN decisions ON step = seen.key
  WHERE (made_revision > seen.value OR undone_revision > seen.value)
    AND ${inForceAt("seen.value")} <> (undone_revision IS NULL)`;

const ABOUT_RECORDS = "SELECT number FROM decision_records WHERE record IN (SELECT value FROM json_each(?2))";

/** Of one step or of all, newest first, with how many there are. */
export function pageOfDecisions(
  store: Store,
  { step, offset, limit }: { step?: string; offset: number; limit: number },
): { decisions: Decision[]; total: number } {
  const ofStep = "WHERE ?1 IS NULL OR step = ?1";
  const values = [step ?? null, limit, offset];
  const count = store.database.prepare(`SELECT count(*) AS total FROM decisions ${ofStep}`);
  const { total } = count.get([step ?? null]) as { total: number };
  return { decisions: selectDecisions(store, `${ofStep} ORDER BY number DESC LIMIT ?2 OFFSET ?3`, values), total };
}

export function findDecision(store: Store, number: number): Decision | undefined {
  return selectDecisions(store, "WHERE number = ?", [number])[0];
}

/** The numbers of the decisions whose making or undoing the current run has not seen. */
export function pendingNumbers({ database }: Store, seen: SeenRevisions): Set<number> {
  const select = database.prepare(`SELECT json_group_array(number) AS numbers FROM (${PENDING})`);
  return new Set(JSON.parse((select.get([JSON.stringify(seen)]) as { numbers: string }).numbers));
}

/** The records of the `same` and `different` decisions that are in force and were made after a revision. */
export function recordsDecidedSince({ database }: Store, step: string, revision: number): string[] {
  const select = database.prepare(
    `SELECT json_group_array(DISTINCT record) AS records FROM decisions JOIN decision_records USING (number)
     WHERE step = ? AND made_revision > ? AND undone_revision IS NULL AND kind <> 'pin'`,
  );
  return JSON.parse((select.get([step, revision]) as { records: string }).records);
}

/** Every decision that names one of the records, undone ones too, oldest first. */
export function decisionsAbout(store: Store, step: string, records: readonly string[]): Decision[] {
  const clauses = `WHERE step = ?1 AND number IN (${ABOUT_RECORDS}) ORDER BY number`;
  return selectDecisions(store, clauses, [step, JSON.stringify(records)]);
}

/** The `same` and `different` decisions in force on the records, and on all that chains of `same` lead to. */
export function decisionsAround(store: Store, step: string, records: readonly string[]): Decision[] {
  const inForce = "step = ?1 AND undone_revision IS NULL";
  // CROSS JOIN fixes the order of SQLite's loops, so that each step is a look-up in an index. The records of one
  // decision reach each other through its first, which keeps the work linear.
  const reached = `WITH RECURSIVE reached (record) AS (
      SELECT value FROM json_each(?2)
      UNION
      SELECT other.record FROM reached
        CROSS JOIN decision_records AS own USING (record)
        CROSS JOIN decisions ON decisions.number = own.number AND kind = 'same' AND ${inForce}
        CROSS JOIN decision_records AS other ON other.number = own.number
          AND other.position <= iif(own.position = 0, ${Number.MAX_SAFE_INTEGER}, 0))
    SELECT number FROM reached CROSS JOIN decision_records USING (record)`;
  const clauses = `WHERE ${inForce} AND kind <> 'pin' AND number IN (${reached}) ORDER BY number`;
  return selectDecisions(store, clauses, [step, JSON.stringify(records)]);
}
