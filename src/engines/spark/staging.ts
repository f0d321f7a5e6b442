import { randomUUID } from "node:crypto";
import { chmodSync, mkdirSync, statSync } from "node:fs";
import { copyFile, mkdir, readdir, rename, rm } from "node:fs/promises";
import { join, resolve } from "node:path";
import { messageOf, OnefoldError } from "../../core/errors.js";

const SET_GROUP_ID = 0o2000;

/** A path as Spark's writers take it. */
export const writeUrl = (path: string): string => `file:${path}`;

/** A path as Spark's readers take it, for they treat every path as a glob. */
export const readUrl = (path: string): string => writeUrl(path.replace(/[*?[\]{}\\]/g, "\\$&"));

/** Moves a tree of files into a folder, by copying if that is on another file system. Hadoop's checksums stay behind. */
export async function moveFiles(from: string, to: string): Promise<void> {
  await mkdir(to, { recursive: true });
  for (const entry of await readdir(from, { withFileTypes: true })) {
    const [path, moved] = [join(from, entry.name), join(to, entry.name)];
    if (entry.isDirectory()) await moveFiles(path, moved);
    else if (entry.name.endsWith(".parquet")) await rename(path, moved).catch(() => copyFile(path, moved));
  }
}

/** One run's folder on the storage that the client and the cluster share. */
export class Staging {
  readonly folder: string;
  readonly #root: string;
  #pathsMade = 0;

  /** `setting` is relative to `base`. Nothing is made yet. */
  constructor(setting: string, base: string) {
    if (/^[a-z][\w+.-]+:\//i.test(setting)) {
      throw new OnefoldError(
        "usage",
        "engine.spark.staging must be a folder that this machine and the cluster have mounted at the same path, and not a URL.",
      );
    }
    this.#root = resolve(base, setting);
    this.folder = join(this.#root, `onefold-${randomUUID()}`);
  }

  /** The folder is its owner's alone, unless the one above is set up to share its contents with a group. */
  create(): void {
    try {
      mkdirSync(this.folder, { mode: 0o700 });
      if (statSync(this.#root).mode & SET_GROUP_ID) chmodSync(this.folder, SET_GROUP_ID | 0o770);
    } catch (error) {
      throw new OnefoldError("io", `engine.spark.staging must be a folder that can be written: ${messageOf(error)}.`);
    }
  }

  /** A path that nothing has yet. */
  newPath(): string {
    return join(this.folder, String(++this.#pathsMade));
  }

  /** A task that was just interrupted may still be closing its file. */
  remove(): Promise<void> {
    return rm(this.folder, { recursive: true, force: true, maxRetries: 10 });
  }
}
