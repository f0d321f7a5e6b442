import { existsSync, statSync } from "node:fs";
import { basename, resolve, sep } from "node:path";
import { OnefoldError, UnreachableError } from "../../core/errors.js";
import type { DataFile } from "./format.js";

const WILDCARDS = /[*?[{]/;

/** Excel keeps `~$name.xlsx` beside an open workbook. Hidden files, such as a staged output, never match either. */
const NOT_DATA = /^(~\$|\.)/;

/** Sorts `day-2.csv` before `day-10.csv`, and the same way on every machine. */
function inNaturalOrder(names: readonly string[]): string[] {
  const keyed = names.map((name) => ({
    name,
    key: `${name.replace(/\d+/g, (run) => run.padStart(20, "0"))}\0${name}`,
  }));
  return keyed.sort((a, b) => (a.key < b.key ? -1 : 1)).map(({ name }) => name);
}

/** The longest start of the pattern that is a folder as it stands, with its last separator. */
function existingBase(pattern: string, folder: string): string {
  const bases = [...pattern.matchAll(sep === "/" ? /\//g : /[\\/]/g)].map(({ index }) => pattern.slice(0, index + 1));
  return bases.findLast((base) => existsSync(resolve(folder, base))) ?? "";
}

async function namesOf(pattern: string, folder: string): Promise<string[]> {
  const found = statSync(resolve(folder, pattern), { throwIfNoEntry: false });
  if (found?.isDirectory()) {
    throw new OnefoldError(
      "usage",
      `${pattern} is a folder. Name the files in it, as in ${pattern.replace(/\/$/, "")}/*.csv.`,
    );
  }
  if (found && !found.isFile())
    throw new OnefoldError("usage", `${pattern} is a pipe or device. Save its data as a file.`);
  if (found) return [pattern];
  if (!WILDCARDS.test(pattern))
    throw new UnreachableError(`${pattern} does not exist (looked for ${resolve(folder, pattern)}).`);

  const { glob } = await import("tinyglobby");
  const base = existingBase(pattern, folder);
  // Brackets in a file's name, as in "copy (2)", are only brackets.
  const rest = pattern.slice(base.length).replaceAll(sep, "/").replace(/[()]/g, "\\$&");
  const matches = await glob(rest, { cwd: resolve(folder, base), expandDirectories: false });
  const names = matches.filter((name) => !NOT_DATA.test(basename(name))).map((name) => base + name);
  if (names.length === 0) throw new UnreachableError(`No file matches ${pattern} in ${folder}.`);
  return inNaturalOrder(names);
}

/** The files that paths and globs stand for, each once. A path that exists is never taken for a glob. */
export async function findFiles(patterns: readonly string[], folder: string): Promise<DataFile[]> {
  const files = new Map<string, DataFile>();
  for (const pattern of patterns) {
    for (const name of await namesOf(pattern, folder)) {
      const path = resolve(folder, name);
      if (!files.has(path)) files.set(path, { path, name });
    }
  }
  return [...files.values()];
}
