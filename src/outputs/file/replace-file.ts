import {
  accessSync,
  chmodSync,
  chownSync,
  constants,
  existsSync,
  mkdirSync,
  renameSync,
  statSync,
  writeFileSync,
} from "node:fs";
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

/** Rules out what would stop the target from being written, or make its rename fail once the run has committed. */
export function requireReplaceable(target: string): void {
  explained(() => {
    const old = statSync(target, { throwIfNoEntry: false });
    let nearest = dirname(target);
    while (!existsSync(nearest) && dirname(nearest) !== nearest) nearest = dirname(nearest);
    const folder = statSync(nearest);
    if (!folder.isDirectory()) throw cannotWrite(REASONS.ENOTDIR);
    if (old && !old.isFile()) throw cannotWrite(old.isDirectory() ? "it is a folder" : "it is a device or a pipe");
    accessSync(nearest, constants.W_OK);
    if (!old) return;
    accessSync(target, constants.W_OK);
    const mayRename = !(folder.mode & STICKY) || [0, old.uid, folder.uid].includes(process.getuid?.() ?? 0);
    if (!mayRename) throw cannotWrite("it belongs to another user");
  });
}

/** Creates the staged file. */
export function beginReplacement({ staged, target }: Replacement): void {
  requireReplaceable(target);
  explained(() => {
    mkdirSync(dirname(target), { recursive: true });
    // The old file may be private, and so the new one is until it has the same permissions.
    writeFileSync(staged, "", { flag: "wx", mode: existsSync(target) ? 0o600 : 0o666 });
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
