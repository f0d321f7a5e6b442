import { createHash } from "node:crypto";
import { closeSync, openSync, readSync, statSync } from "node:fs";
import { setImmediate } from "node:timers/promises";

/** What a file held at one moment. Either part alone, when it is the same later, shows that the file is too. */
export interface FileMark {
  readonly stamp?: string;
  readonly hash?: string;
}

export interface FileState {
  readonly path: string;
  readonly bytes: number;
  /** It includes the change time, which every write moves and no program can set back. */
  readonly stamp: string;
  readonly changedAt: number;
}

/** Up to this size a hash costs next to nothing, and it sees through a copy of the same bytes. */
const ALWAYS_HASHED_BYTES = 32 * 2 ** 20;

/** Within the coarsest file system's clock tick, a second write could leave the stamp as it is. */
const CLOCK_TICK_MS = 2000;

const CHUNK_BYTES = 2 ** 20;

/** Nothing for a pipe or a device, which cannot be read twice, or for a file that is not there. */
export function fileState(path: string): FileState | undefined {
  const found = statSync(path, { bigint: true, throwIfNoEntry: false });
  if (!found?.isFile()) return undefined;
  const { ino, size, mtimeNs, ctimeNs, ctimeMs } = found;
  return { path, bytes: Number(size), stamp: `${ino}:${size}:${mtimeNs}:${ctimeNs}`, changedAt: Number(ctimeMs) };
}

async function hashOf({ path, bytes }: FileState, signal?: AbortSignal): Promise<string> {
  const hash = createHash("sha256");
  const chunk = Buffer.allocUnsafe(Math.min(bytes + 1, CHUNK_BYTES));
  const file = openSync(path, "r");
  try {
    for (let read = readSync(file, chunk); read > 0; read = readSync(file, chunk)) {
      hash.update(chunk.subarray(0, read));
      if (read === CHUNK_BYTES) await setImmediate(undefined, { signal });
    }
  } finally {
    closeSync(file);
  }
  return hash.digest("base64");
}

/** Marks a file that others write. `earlier` saves reading a large one that has not been touched. */
export async function markSource(file: FileState, earlier?: FileMark, signal?: AbortSignal): Promise<FileMark> {
  if (file.bytes <= ALWAYS_HASHED_BYTES) return { hash: await hashOf(file, signal) };
  if (earlier?.stamp === file.stamp) return earlier;
  const isSettled = Date.now() - file.changedAt > CLOCK_TICK_MS;
  return {
    stamp: isSettled ? file.stamp : undefined,
    hash: !isSettled || earlier?.hash ? await hashOf(file, signal) : undefined,
  };
}

/** Marks a file that a run has published. */
export async function markOutput(file: FileState): Promise<FileMark> {
  return file.bytes <= ALWAYS_HASHED_BYTES ? { hash: await hashOf(file) } : { stamp: file.stamp };
}

export function isSameFile(a: FileMark | undefined, b: FileMark | undefined): boolean {
  return (["stamp", "hash"] as const).some((part) => a?.[part] !== undefined && a[part] === b?.[part]);
}
