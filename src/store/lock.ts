import { join } from "node:path";
import Database from "libsql";
import { OnefoldError } from "../core/errors.js";

/** Takes the run lock and returns its release. It is a database's file lock, so it dies with its process. */
export function takeRunLock(folder: string): () => void {
  const lock = new Database(join(folder, "run.lock"), { timeout: 0 });
  try {
    lock.exec("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE");
  } catch (error) {
    lock.close();
    if ((error as { code?: string }).code !== "SQLITE_BUSY") throw error;
    throw new OnefoldError("busy", "Another run of this pipeline is in progress. Try again when it has finished.");
  }
  return () => {
    lock.exec("ROLLBACK");
    lock.close();
  };
}
