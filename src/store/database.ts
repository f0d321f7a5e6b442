import { existsSync, statSync } from "node:fs";
import Database from "libsql";
import { messageOf, OnefoldError } from "../core/errors.js";
import { claimStateFolder, databasePath } from "./state-folder.js";

export const FORMAT_VERSION = 1;

const SCHEMA = `
  CREATE TABLE IF NOT EXISTS runs (
    run INTEGER PRIMARY KEY AUTOINCREMENT,
    -- running, failed, interrupted, or succeeded from the commit on, whatever becomes of the publishing.
    status TEXT NOT NULL,
    business_day TEXT,
    scheduled INTEGER NOT NULL,
    -- What the run has committed to publish and has not yet, as JSON.
    unpublished TEXT,
    -- What the current run read and wrote, as JSON, for telling whether the next has anything to do.
    fingerprint TEXT,
    summary TEXT NOT NULL
  );

  -- Making a decision and undoing one each take the next revision, which tells a run what it has not yet seen.
  CREATE TABLE IF NOT EXISTS decisions (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    step TEXT NOT NULL,
    kind TEXT NOT NULL,
    pinned_column TEXT,
    note TEXT,
    made_by TEXT NOT NULL,
    made_at TEXT NOT NULL,
    made_revision INTEGER NOT NULL UNIQUE,
    undone_by TEXT,
    undone_at TEXT,
    undone_revision INTEGER
  );
  -- Partial, or SQLite would take it for a quick way to the decisions in force, which are nearly all of them.
  CREATE UNIQUE INDEX IF NOT EXISTS decisions_by_undoing ON decisions (undone_revision) WHERE undone_revision NOT NULL;
  CREATE TABLE IF NOT EXISTS decision_records (
    number INTEGER NOT NULL REFERENCES decisions,
    position INTEGER NOT NULL,
    record TEXT NOT NULL,
    PRIMARY KEY (number, position)
  ) WITHOUT ROWID;
  CREATE INDEX IF NOT EXISTS decisions_by_record ON decision_records (record);
`;

/** A pipeline's state folder, with its open database. */
export interface Store {
  readonly folder: string;
  readonly database: Database.Database;
}

export function storeExists(folder: string): boolean {
  return existsSync(databasePath(folder));
}

/** Differs once the folder has been replaced under an open store. Nothing, where there is no store. */
export function storeIdentity(folder: string): bigint | undefined {
  return statSync(databasePath(folder), { bigint: true, throwIfNoEntry: false })?.ino;
}

/** Connects without writing, and refuses a database that this version must not write to. */
function connect(folder: string): { database: Database.Database; isNew: boolean } {
  const path = databasePath(folder);
  let database: Database.Database | undefined;
  try {
    database = new Database(path, { timeout: 10_000 });
    const select =
      "SELECT user_version AS version, (SELECT count(*) FROM sqlite_master) AS tables FROM pragma_user_version";
    const [{ version, tables }] = database.prepare(select).all() as { version: number; tables: number }[];
    if (version > FORMAT_VERSION) {
      const formats = `store format ${version}, and this Onefold reads up to ${FORMAT_VERSION}`;
      throw new OnefoldError("usage", `${folder} has ${formats}. Upgrade Onefold.`);
    }
    if (version === 0 && tables > 0) {
      throw new OnefoldError("usage", `${path} belongs to another program. Set state to an empty folder.`);
    }
    return { database, isNew: version === 0 };
  } catch (error) {
    database?.close();
    if (error instanceof OnefoldError) throw error;
    const remedy = "Check its permissions, or restore the state folder from a backup.";
    throw new OnefoldError("io", `${path} cannot be opened: ${messageOf(error)}. ${remedy}`);
  }
}

/** Makes the folder fit to take the run lock in. A store that cannot be used is refused, untouched. */
export function prepareStore(folder: string): void {
  if (storeExists(folder)) connect(folder).database.close();
  else claimStateFolder(folder);
}

/** Opens the store, creating it where there is none. */
export function openStore(folder: string): Store {
  if (!storeExists(folder)) claimStateFolder(folder);
  const { database, isNew } = connect(folder);
  database.exec("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA secure_delete = ON;");
  if (isNew) database.exec(`BEGIN IMMEDIATE; ${SCHEMA} PRAGMA user_version = ${FORMAT_VERSION}; COMMIT;`);
  return { folder, database };
}

/** Asks one thing of a store, and creates none. */
export function readStore<T>(folder: string | undefined, read: (store: Store) => T): T | undefined {
  if (!folder || !storeExists(folder)) return undefined;
  const store = openStore(folder);
  try {
    return read(store);
  } finally {
    store.database.close();
  }
}

/** Runs `work` as one write. */
export function inTransaction<T>({ database }: Store, work: () => T): T {
  database.exec("BEGIN IMMEDIATE");
  try {
    const result = work();
    database.exec("COMMIT");
    return result;
  } catch (error) {
    // On a full disk SQLite has rolled back by itself, and a second rollback would hide the cause.
    if (database.inTransaction) database.exec("ROLLBACK");
    throw error;
  }
}
