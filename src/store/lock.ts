import { existsSync } from "node:fs";
import { join } from "node:path";
import Database from "libsql";
import { OnefoldError } from "../core/errors.js";

/**
 * The run lock is a database's file lock, so it dies with its process. Only SQLite may open the file:
 * it knows of locks held in this process, and closing any other handle would release them.
 */
const lockPath = (folder: string): string => join(folder, "run.lock");

/** How long a run waits for `isRunning` to let go of the file, which it holds for an instant. */
const PROBE_WAIT_MS = 1000;

/** Runs SQL on a connection to the lock, and says whether the lock let it. */
function tryOn(lock: Database.Database, sql: string): boolean {
  try {
    lock.exec(sql);
    return true;
  } catch (error) {
    if ((error as { code?: string }).code === "SQLITE_BUSY") return false;
    throw error;
  }
}

/** Whether a live run holds the lock, in any process. Asking never makes a run busy. */
export function isRunning(folder: string): boolean {
  if (!existsSync(lockPath(folder))) return false;
  const probe = new Database(lockPath(folder), { timeout: 0 });
  try {
    return !tryOn(probe, "PRAGMA schema_version");
  } finally {
    probe.close();
  }
}

/** Takes the run lock and returns its release. */
export function takeRunLock(folder: string): () => void {
  const lock = new Database(lockPath(folder), { timeout: PROBE_WAIT_MS });
  if (isRunning(folder) || !tryOn(lock, "PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE")) {
    lock.close();
    throw new OnefoldError("busy", "Another run of this pipeline is in progress. Try again when it has finished.");
  }
  return () => {
    lock.exec("ROLLBACK");
    lock.close();
  };
}
