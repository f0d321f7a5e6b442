import { existsSync, mkdirSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { packageFile } from "../../src/core/package-file.js";

/** Where workloads and results go: `BENCH_FOLDER`, or `.bench` in the checkout. */
export function workFolder(): string {
  const folder = process.env.BENCH_FOLDER ?? packageFile(".bench");
  mkdirSync(folder, { recursive: true });
  return folder;
}

/** A folder that `fill` writes on first use and later runs reuse. */
export function cachedFolder(name: string, fill: (folder: string) => void): string {
  const folder = join(workFolder(), name);
  if (existsSync(folder)) return folder;
  const partial = freshFolder(`${name}-${process.pid}`);
  fill(partial);
  renameSync(partial, folder);
  return folder;
}

/** An empty folder, for outputs and state. */
export function freshFolder(name: string): string {
  const folder = join(workFolder(), name);
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder);
  return folder;
}
