import { readdirSync } from "node:fs";
import { open } from "node:fs/promises";
import { dirname, join } from "node:path";

/** What file systems answer when they cannot flush a folder, as on Windows and some network drives. */
const CANNOT_FLUSH = ["EISDIR", "EINVAL", "ENOTSUP", "EPERM", "EACCES"];

async function flush(path: string, flags: string): Promise<void> {
  const handle = await open(path, flags);
  await handle.sync().finally(() => handle.close());
}

/** Waits until a file's bytes are on the disk, where they outlast a power cut. */
export function flushFile(path: string): Promise<void> {
  return flush(path, "r+");
}

/** The same for the names in a folder. */
export function flushFolder(path: string): Promise<void> {
  return flush(path, "r").catch((error) => {
    if (!CANNOT_FLUSH.includes(error.code)) throw error;
  });
}

/** The same for a folder, all that it holds, and its own name. */
export async function flushTree(folder: string): Promise<void> {
  const entries = readdirSync(folder, { withFileTypes: true });
  await Promise.all([
    ...entries.map((entry) => (entry.isDirectory() ? flushTree : flushFile)(join(folder, entry.name))),
    flushFolder(folder),
    flushFolder(dirname(folder)),
  ]);
}
