import type { Json, Summary } from "../core/summary.js";
import type { Store } from "./database.js";

export interface UnpublishedRun {
  readonly summary: Summary;
  readonly notes: Json;
}

interface RunRow {
  run: number;
  summary: string;
  unpublished: string;
}

const summaryOf = ({ run, summary }: RunRow): Summary => ({ ...JSON.parse(summary), run });

/** Records that a run has begun, and returns its number. Numbers are never reused. */
export function startRun({ database }: Store, summary: Summary): number {
  const insert = database.prepare("INSERT INTO runs (status, summary) VALUES ('running', ?)");
  return Number(insert.run([JSON.stringify(summary)]).lastInsertRowid);
}

/** Saves a run's progress, or its failure. */
export function updateRun({ database }: Store, summary: Summary): void {
  const update = database.prepare("UPDATE runs SET status = ?, summary = ? WHERE run = ?");
  update.run([summary.status, JSON.stringify(summary), summary.run]);
}

/** The one write that makes a run current. `notes` are what the next run needs to publish it after a kill. */
export function commitRun({ database }: Store, summary: Summary, notes: Json): void {
  const commit = database.prepare("UPDATE runs SET status = 'succeeded', summary = ?, unpublished = ? WHERE run = ?");
  commit.run([JSON.stringify(summary), JSON.stringify(notes), summary.run]);
}

export function markPublished({ database }: Store, summary: Summary): void {
  const mark = database.prepare("UPDATE runs SET summary = ?, unpublished = NULL WHERE run = ?");
  mark.run([JSON.stringify(summary), summary.run]);
}

export function unpublishedRun({ database }: Store): UnpublishedRun | undefined {
  const row = database.prepare("SELECT * FROM runs WHERE unpublished IS NOT NULL").get() as RunRow | undefined;
  return row && { summary: summaryOf(row), notes: JSON.parse(row.unpublished) };
}

/** The last run that committed. */
export function currentRun({ database }: Store): Summary | undefined {
  const select = database.prepare("SELECT * FROM runs WHERE status = 'succeeded' ORDER BY run DESC LIMIT 1");
  const row = select.get() as RunRow | undefined;
  return row && summaryOf(row);
}

/** Runs of every status, newest first. */
export function listRuns({ database }: Store, limit: number): Summary[] {
  return (database.prepare("SELECT * FROM runs ORDER BY run DESC LIMIT ?").all([limit]) as RunRow[]).map(summaryOf);
}
