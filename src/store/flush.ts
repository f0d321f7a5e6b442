import { readdirSync } from "node:fs";
import { open } from "node:fs/promises";
import { dirname, join } from "node:path";
import { setTimeout } from "node:timers/promises";

const FLUSH_EVERY_MS = 200;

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

/** Flushes a file again and again while it is being written, so that little is left to wait for at the end. */
export async function flushWhileWriting<T>(path: string, writing: Promise<T>): Promise<T> {
  const finished = new AbortController();
  const flushing = async (): Promise<void> => {
    while (await setTimeout(FLUSH_EVERY_MS, true, finished).catch(() => false)) await flushFile(path);
  };
  // A failed flush is reported only once, so it has to fail the write.
  const [written, flushed] = await Promise.allSettled([writing.finally(() => finished.abort()), flushing()]);
  if (written.status === "rejected") throw written.reason;
  if (flushed.status === "rejected") throw flushed.reason;
  await flushFile(path);
  return written.value;
}

/** Like `flushFile`, for the names in a folder. */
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
