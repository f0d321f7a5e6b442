import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Database from "libsql";
import { OnefoldError } from "../core/errors.js";

export const FORMAT_VERSION = 1;

const SCHEMA = `
  CREATE TABLE IF NOT EXISTS runs (
    run INTEGER PRIMARY KEY AUTOINCREMENT,
    status TEXT NOT NULL,
    summary TEXT NOT NULL,
    -- What the run has committed to publish and has not yet, as JSON.
    unpublished TEXT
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
    undone_revision INTEGER UNIQUE
  );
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

const databasePath = (folder: string): string => join(folder, "store.db");

export function storeExists(folder: string): boolean {
  return existsSync(databasePath(folder));
}

/** Opens the store, creating it where there is none. */
export function openStore(folder: string): Store {
  if (!storeExists(folder)) {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    writeFileSync(join(folder, ".gitignore"), "*\n");
  }
  const database = new Database(databasePath(folder), { timeout: 10_000 });
  const { user_version: version } = database.prepare("PRAGMA user_version").get() as { user_version: number };
  if (version > FORMAT_VERSION) {
    database.close();
    throw new OnefoldError(
      "usage",
      `${folder} has store format ${version}, and this Onefold reads up to ${FORMAT_VERSION}. Upgrade Onefold.`,
    );
  }
  database.exec("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;");
  if (version === 0) database.exec(`BEGIN IMMEDIATE; ${SCHEMA} PRAGMA user_version = ${FORMAT_VERSION}; COMMIT;`);
  return { folder, database };
}
