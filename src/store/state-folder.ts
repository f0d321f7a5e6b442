import { chmodSync, existsSync, mkdirSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { messageOf, OnefoldError } from "../core/errors.js";

const DATABASE = "store.db";
const RUNS = "runs";
const IGNORE_FILE = ".gitignore";

export const databasePath = (state: string): string => join(state, DATABASE);
export const runsFolder = (state: string): string => join(state, RUNS);

/** Makes a folder that only its owner can open, and that git passes over. */
export function makePrivateFolder(folder: string): void {
  mkdirSync(dirname(folder), { recursive: true });
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  // A mounted volume can belong to another account, and then only what is made inside it can be private.
  if (statSync(folder).uid === process.getuid?.()) chmodSync(folder, 0o700);
  writeFileSync(join(folder, IGNORE_FILE), "*\n");
}

function claim(state: string): void {
  const entries = existsSync(state) ? readdirSync(state) : [];
  if (entries.includes(DATABASE)) return;
  if (entries.includes(RUNS)) {
    throw new OnefoldError(
      "usage",
      `${state} has a ${RUNS} folder but no ${DATABASE}. Restore ${DATABASE} from a backup, or set state to an empty folder.`,
    );
  }
  // A kill can leave the ignore file empty.
  if (entries.every((name) => name === IGNORE_FILE && statSync(join(state, name)).size === 0)) makePrivateFolder(state);
  // SQLite gives its journal files the permissions of the database.
  writeFileSync(databasePath(state), "", { flag: "a", mode: 0o600 });
}

/** Readies a folder for a new store. One that holds other files is shared, so only the store's own are private. */
export function claimStateFolder(state: string): void {
  try {
    claim(state);
  } catch (error) {
    if (error instanceof OnefoldError) throw error;
    const remedy = "Run as its owner, or set state to a folder that can be written.";
    throw new OnefoldError("io", `The state folder ${state} cannot be used (${messageOf(error)}). ${remedy}`);
  }
}
