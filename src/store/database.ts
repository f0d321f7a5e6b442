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
