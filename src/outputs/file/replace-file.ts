import { accessSync, chmodSync, chownSync, constants, mkdirSync, renameSync, statSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { OnefoldError } from "../../core/errors.js";

/** A file written beside its target, so that one rename replaces it. Both paths are absolute, with links followed. */
export interface Replacement {
  readonly staged: string;
  readonly target: string;
}

const PERMISSIONS = 0o777;
const STICKY = 0o1000;

const REASONS: Readonly<Record<string, string>> = {
  EACCES: "permission is denied",
  EPERM: "permission is denied",
  EROFS: "the file system is read-only",
  ENOSPC: "the disk is full",
  ENOTDIR: "a part of its path is a file",
  EEXIST: "a part of its path is a file",
  EBUSY: "another program has it open",
};

function cannotWrite(reason: string): OnefoldError {
  return new OnefoldError("io", `cannot be written, because ${reason}.`);
}

function explained(work: () => void): void {
  try {
    work();
  } catch (error) {
    const reason = REASONS[(error as NodeJS.ErrnoException).code ?? ""];
    throw reason ? cannotWrite(reason) : error;
  }
}

/** Creates the staged file, after ruling out what would make its rename fail once the run has committed. */
export function beginReplacement({ staged, target }: Replacement): void {
  explained(() => {
    mkdirSync(dirname(target), { recursive: true });
    const old = statSync(target, { throwIfNoEntry: false });
    if (old) {
      if (!old.isFile()) throw cannotWrite(old.isDirectory() ? "it is a folder" : "it is a device or a pipe");
      accessSync(target, constants.W_OK);
      const folder = statSync(dirname(target));
      const mayRename = !(folder.mode & STICKY) || [0, old.uid, folder.uid].includes(process.getuid?.() ?? 0);
      if (!mayRename) throw cannotWrite("it belongs to another user");
    }
    // The old file may be private, and so the new one is until it has the same permissions.
    writeFileSync(staged, "", { flag: "wx", mode: old ? 0o600 : 0o666 });
  });
}

/** Gives the staged file the permissions, group and owner of the one that it replaces, as far as this user may. */
export function inheritAccess({ staged, target }: Replacement): void {
  const old = statSync(target, { throwIfNoEntry: false });
  if (!old) return;
  const changes = [
    () => chownSync(staged, -1, old.gid),
    () => chmodSync(staged, old.mode & PERMISSIONS),
    () => chownSync(staged, old.uid, -1),
  ];
  for (const change of changes) {
    try {
      change();
    } catch (error) {
      if (!["EPERM", "EINVAL", "ENOTSUP"].includes((error as NodeJS.ErrnoException).code ?? "")) throw error;
    }
  }
}

export function replaceFile({ staged, target }: Replacement): void {
  explained(() => renameSync(staged, target));
}
