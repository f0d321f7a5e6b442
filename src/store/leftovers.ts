import {
  appendFileSync,
  existsSync,
  lstatSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  rmSync,
} from "node:fs";
import { hostname, tmpdir } from "node:os";
import { basename, join } from "node:path";

/** Every temporary file and folder has such a name, and nothing with another is ever removed. */
const TEMPORARY_NAME = /^\.?onefold-/;

const listPath = (folder: string): string => join(folder, "temporary.jsonl");

/** Lists a temporary path in `folder` before it is made, so that a later run can remove it after a kill. */
export function noteTemporary(folder: string, path: string): void {
  // The line end comes first, to part this entry from one that a kill cut short.
  appendFileSync(listPath(folder), `\n${JSON.stringify(path)}`);
}

/** Removes the paths listed in `folder`. One that resists is no reason to fail a run. */
export function removeTemporaries(folder: string): void {
  if (!existsSync(listPath(folder))) return;
  for (const line of readFileSync(listPath(folder), "utf8").split("\n")) {
    try {
      const path = JSON.parse(line);
      if (TEMPORARY_NAME.test(basename(path))) rmSync(path, { recursive: true, force: true });
    } catch {}
  }
  rmSync(listPath(folder), { force: true });
}

/** Names the processes whose ids this one can see: containers can share a temporary folder and not their ids. */
function processSpace(): string {
  const namespace = "/proc/self/ns/pid";
  return `${hostname().slice(0, 40)}${existsSync(namespace) ? readlinkSync(namespace) : ""}`.replace(/\W/g, "");
}

function isDead(processId: number): boolean {
  try {
    process.kill(processId, 0);
    return false;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "ESRCH";
  }
}

function removeDeadScratch(prefix: string): void {
  for (const name of readdirSync(tmpdir())) {
    if (!name.startsWith(prefix) || !isDead(Number.parseInt(name.slice(prefix.length), 10))) continue;
    const folder = join(tmpdir(), name);
    const found = lstatSync(folder, { throwIfNoEntry: false });
    if (found?.isDirectory() && found.uid === (process.getuid?.() ?? found.uid)) removeScratch(folder);
  }
}

export function removeScratch(folder: string): void {
  removeTemporaries(folder);
  rmSync(folder, { recursive: true, force: true });
}

/** A private folder for one run. Those of killed runs are removed first, with what is listed in them. */
export function makeScratch(): string {
  const prefix = `onefold-${processSpace()}-`;
  try {
    removeDeadScratch(prefix);
  } catch {
    // Another run is removing the same folder, or the temporary folder cannot be listed.
  }
  return mkdtempSync(join(tmpdir(), `${prefix}${process.pid}-`));
}
