import type { Json, Summary, Task } from "../core/summary.js";
import type { Store } from "./database.js";
import { isRunning } from "./lock.js";

export interface UnpublishedRun {
  readonly summary: Summary;
  readonly notes: Json;
}

/** A run without its summary, for questions about the whole history. */
export interface RunOutline {
  readonly run: number;
  readonly date: string | null;
  readonly committed: boolean;
  readonly scheduled: boolean;
}

function selectRuns({ database }: Store, clauses: string, values: readonly unknown[] = []): Summary[] {
  const rows = database.prepare(`SELECT run, summary FROM runs ${clauses}`).all(values);
  return (rows as { run: number; summary: string }[]).map(({ run, summary }) => ({ ...JSON.parse(summary), run }));
}

function asInterrupted(summary: Summary): Summary {
  const outcome = summary.committed ? "The next run publishes its outputs." : "It published nothing.";
  const cutOff = (task: Task): Task =>
    task.status === "running" ? { ...task, status: "failed", error: "The run was cut off." } : task;
  return {
    ...summary,
    status: "interrupted",
    tasks: summary.tasks.map(cutOff),
    error: { code: "cancelled", message: `The run was cut off by a kill, a crash or a restart. ${outcome}` },
  };
}

/** Like `selectRuns`, for a reader without the lock: a run whose process is gone shows as interrupted. */
function readRuns(store: Store, clauses: string, values: readonly unknown[] = []): Summary[] {
  const runs = selectRuns(store, clauses, values);
  if (runs.every(({ status }) => status !== "running") || isRunning(store.folder)) return runs;
  // It may have ended properly between the query and the look at the lock.
  return runs.map((listed) => {
    const [summary] = listed.status === "running" ? selectRuns(store, "WHERE run = ?", [listed.run]) : [listed];
    return summary.status === "running" ? asInterrupted(summary) : summary;
  });
}

/** Saves a run's progress or its end. A run that has committed stays current whatever follows. */
export function updateRun({ database }: Store, summary: Summary): void {
  const update = database.prepare(
    "UPDATE runs SET status = iif(status = 'succeeded', status, ?), summary = ? WHERE run = ?",
  );
  update.run([summary.status, JSON.stringify(summary), summary.run]);
}

/** The newest run, for the holder of the lock: if it never ended it is dead, and is recorded so. */
export function settleLastRun(store: Store): Summary | undefined {
  const [last] = selectRuns(store, "ORDER BY run DESC LIMIT 1");
  if (last?.status !== "running") return last;
  const interrupted = asInterrupted(last);
  updateRun(store, interrupted);
  return interrupted;
}

/** Records that a run has begun, and returns its number. Numbers are never reused. */
export function startRun({ database }: Store, summary: Summary): number {
  const insert = database.prepare(
    "INSERT INTO runs (status, business_day, scheduled, summary) VALUES ('running', ?, ?, ?)",
  );
  return Number(insert.run([summary.date ?? null, summary.scheduled ? 1 : 0, JSON.stringify(summary)]).lastInsertRowid);
}

/** The write that makes a run current. `notes` are what the next run needs to publish it after a kill. */
export function commitRun({ database }: Store, summary: Summary, notes: Json): void {
  database.exec("UPDATE runs SET fingerprint = NULL WHERE fingerprint IS NOT NULL");
  const commit = database.prepare("UPDATE runs SET status = 'succeeded', summary = ?, unpublished = ? WHERE run = ?");
  commit.run([JSON.stringify(summary), JSON.stringify(notes), summary.run]);
}

export function markPublished({ database }: Store, summary: Summary, fingerprint?: object): void {
  const mark = database.prepare("UPDATE runs SET summary = ?, unpublished = NULL, fingerprint = ? WHERE run = ?");
  mark.run([JSON.stringify(summary), fingerprint ? JSON.stringify(fingerprint) : null, summary.run]);
}

const CURRENT = "WHERE status = 'succeeded' ORDER BY run DESC LIMIT 1";

function ofCurrentRun<Value>({ database }: Store, column: "unpublished" | "fingerprint"): Value | undefined {
  const [row] = database.prepare(`SELECT ${column} AS json FROM runs ${CURRENT}`).all() as { json: string | null }[];
  return row?.json ? JSON.parse(row.json) : undefined;
}

/** No run commits before the one before it is published, so only the current run can be unpublished. */
export function unpublishedRun(store: Store): UnpublishedRun | undefined {
  const notes = ofCurrentRun<Json>(store, "unpublished");
  return notes === undefined ? undefined : { summary: selectRuns(store, CURRENT)[0], notes };
}

export function currentFingerprint<Fingerprint>(store: Store): Fingerprint | undefined {
  return ofCurrentRun(store, "fingerprint");
}

/** The last run that committed. */
export function currentRun(store: Store): Summary | undefined {
  return readRuns(store, CURRENT)[0];
}

/** Committed runs up to a business day, the latest day first. */
export function latestDays(store: Store, limit: number, upTo: string = "9999-12-31"): number[] {
  const select = store.database.prepare(
    "SELECT run FROM runs WHERE status = 'succeeded' AND business_day <= ? ORDER BY business_day DESC, run DESC LIMIT ?",
  );
  return (select.all([upTo, limit]) as { run: number }[]).map(({ run }) => run);
}

export function findRun(store: Store, run: number): Summary | undefined {
  return readRuns(store, "WHERE run = ?", [run])[0];
}

/** Runs of every status, newest first. `before` is a run's number. */
export function listRuns(store: Store, limit: number, before: number = Number.MAX_SAFE_INTEGER): Summary[] {
  return readRuns(store, "WHERE run < ? ORDER BY run DESC LIMIT ?", [before, limit]);
}

/** Every run, oldest first. */
export function outlineRuns({ database }: Store): RunOutline[] {
  const select = database.prepare("SELECT run, business_day AS date, status, scheduled FROM runs ORDER BY run");
  return (select.all() as { run: number; date: string | null; status: string; scheduled: number }[]).map(
    ({ run, date, status, scheduled }) => ({
      run,
      date,
      committed: status === "succeeded",
      scheduled: scheduled === 1,
    }),
  );
}
