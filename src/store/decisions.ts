import { type RecordName, splitRecordName } from "../core/record-name.js";
import type { Store } from "./database.js";

export type DecisionKind = "same" | "different" | "pin";

/** A steward's word. It names records and never holds their values, so that erasing a person leaves none behind. */
export interface Decision {
  /** From 1, across all steps. Never reused. */
  readonly number: number;
  readonly step: string;
  readonly kind: DecisionKind;
  /** Names such as `crm:17`. The first is the same as, or different from, each of the others. A pin has one. */
  readonly records: readonly string[];
  /** The column whose golden value a pin takes from its record. */
  readonly column?: string;
  readonly by: string;
  /** In UTC, as ISO 8601. */
  readonly at: string;
  readonly note?: string;
  readonly undone?: { readonly by: string; readonly at: string };
}

export type NewDecision = Omit<Decision, "number" | "undone">;

/** What a run of one resolve step must obey, oldest first. Some of the records may have left the data. */
export interface DecisionsInForce {
  /** Kept with the run, to tell later which decisions it has not seen. */
  readonly revision: number;
  readonly pairs: readonly { number: number; left: RecordName; right: RecordName; same: boolean }[];
  /** Where several pin one column of one entity, the last wins. */
  readonly pins: readonly { number: number; record: RecordName; column: string }[];
}

interface DecisionRow {
  number: number;
  step: string;
  kind: DecisionKind;
  records: string;
  pinned_column: string | null;
  note: string | null;
  made_by: string;
  made_at: string;
  undone_by: string | null;
  undone_at: string;
}

const REVISION = `max(
  (SELECT coalesce(max(made_revision), 0) FROM decisions), (SELECT coalesce(max(undone_revision), 0) FROM decisions WHERE undone_revision NOT NULL))`;

const RECORDS = `(SELECT json_group_array(record ORDER BY position) FROM decision_records AS r WHERE r.number = d.number)`;

function decisionOf(row: DecisionRow): Decision {
  return {
    number: row.number,
    step: row.step,
    kind: row.kind,
    records: JSON.parse(row.records),
    ...(row.pinned_column !== null && { column: row.pinned_column }),
    by: row.made_by,
    at: row.made_at,
    ...(row.note !== null && { note: row.note }),
    ...(row.undone_by !== null && { undone: { by: row.undone_by, at: row.undone_at } }),
  };
}

/** SQL that is true of a decision that was in force at a revision. */
export const inForceAt = (revision: string): string =>
  `(made_revision <= ${revision} AND coalesce(undone_revision > ${revision}, true))`;

/** `clauses` follow `FROM decisions AS d`. */
export function selectDecisions({ database }: Store, clauses: string, values: readonly unknown[]): Decision[] {
  const select = database.prepare(`SELECT *, ${RECORDS} AS records FROM decisions AS d ${clauses}`);
  return (select.all(values) as DecisionRow[]).map(decisionOf);
}

/** Rises whenever a decision is made or undone. */
export function decisionRevision({ database }: Store): number {
  return (database.prepare(`SELECT ${REVISION} AS revision`).get() as { revision: number }).revision;
}

export function decisionsInForce(
  store: Store,
  step: string,
  revision: number = decisionRevision(store),
): DecisionsInForce {
  const decisions = selectDecisions(store, `WHERE step = ?1 AND ${inForceAt("?2")} ORDER BY number`, [step, revision]);
  return {
    revision,
    pairs: decisions.flatMap(({ number, kind, records }) => {
      const [left, ...others] = records.map(splitRecordName);
      return others.map((right) => ({ number, left, right, same: kind === "same" }));
    }),
    pins: decisions.flatMap(({ number, column, records }) =>
      column === undefined ? [] : [{ number, column, record: splitRecordName(records[0]) }],
    ),
  };
}

/** Returns a function that adds a decision. The caller holds a transaction, in which it checks for contradictions. */
export function decisionWriter({ database }: Store): (decision: NewDecision) => Decision {
  const insert = database.prepare(
    `INSERT INTO decisions (step, kind, pinned_column, note, made_by, made_at, made_revision)
     VALUES (?, ?, ?, ?, ?, ?, ${REVISION} + 1)`,
  );
  const insertRecords = database.prepare("INSERT INTO decision_records SELECT ?, key, value FROM json_each(?)");
  return (decision) => {
    const { step, kind, records, column, by, at, note } = decision;
    const number = Number(insert.run([step, kind, column ?? null, note ?? null, by, at]).lastInsertRowid);
    insertRecords.run([number, JSON.stringify(records)]);
    return { number, ...decision };
  };
}

export function markUndone({ database }: Store, number: number, by: string, at: string): void {
  const undo = database.prepare(
    `UPDATE decisions SET undone_by = ?, undone_at = ?, undone_revision = ${REVISION} + 1 WHERE number = ?`,
  );
  undo.run([by, at, number]);
}

/** Follows a source to its new name. It belongs in the transaction that commits the first run under that name. */
export function renameDecisionSource({ database }: Store, step: string, from: string, to: string): void {
  const rename = database.prepare(
    `UPDATE decision_records SET record = ?2 || substr(record, length(?1) + 1)
     WHERE substr(record, 1, length(?1)) = ?1 AND number IN (SELECT number FROM decisions WHERE step = ?3)`,
  );
  rename.run([`${from}:`, `${to}:`, step]);
}

/** Follows a resolve step to its new name, in the same transaction. */
export function renameDecisionStep({ database }: Store, from: string, to: string): void {
  database.prepare("UPDATE decisions SET step = ? WHERE step = ?").run([to, from]);
}
