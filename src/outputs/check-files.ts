import { existsSync } from "node:fs";
import { join, resolve, sep } from "node:path";
import { OnefoldError } from "../core/errors.js";
import { toList } from "../core/pipeline/table-keys.js";
import type { Plan } from "../core/plan.js";
import { realPath } from "../core/real-path.js";
import { databasePath, runsFolder } from "../store/state-folder.js";

const WILDCARDS = /[*?[{]/;

/** Names that differ only in case or in how an accent is encoded are one file on macOS and Windows. */
const fold = (path: string): string => path.normalize("NFC").toLowerCase();
const identityOf = (path: string): string => fold(realPath(path));

/** Tells whether a glob matches a file: one that it finds now, through links or not, or one still to be written. */
async function globMatcher(pattern: string, folder: string): Promise<(path: string) => boolean> {
  const [{ default: picomatch }, { glob }] = await Promise.all([import("picomatch"), import("tinyglobby")]);
  const found = new Set(
    (await glob(pattern, { cwd: folder, absolute: true, expandDirectories: false })).map(identityOf),
  );
  const parts = picomatch.scan(pattern, { unescape: true });
  const base = resolve(folder, parts.base);
  const isMatch = picomatch(fold(parts.glob || pattern));
  const isUnder = (start: string, path: string): boolean =>
    path.startsWith(join(start, sep)) && isMatch(path.slice(join(start, sep).length).replaceAll(sep, "/"));
  return (path) =>
    found.has(identityOf(path)) || isUnder(identityOf(base), identityOf(path)) || isUnder(fold(base), fold(path));
}

async function matcherOf(pattern: string, folder: string): Promise<(path: string) => boolean> {
  const path = resolve(folder, pattern);
  if (WILDCARDS.test(pattern) && !existsSync(path)) return globMatcher(pattern, folder);
  return (other) => identityOf(other) === identityOf(path);
}

function isInStore(identity: string, state: string): boolean {
  return (
    identity.startsWith(identityOf(databasePath(state))) || identity.startsWith(identityOf(runsFolder(state)) + sep)
  );
}

/** A partitioned output's folder is replaced with all that it holds. */
function refuseFilesInPartitions({ outputs, pipeline, folder, state }: Plan): void {
  const used = [
    ...Object.values(pipeline.sources).flatMap(({ file }) => toList(file)),
    ...[...outputs.map(({ file }) => file), pipeline.openLineage?.file, state].flatMap((path) => path ?? []),
  ];
  for (const { file, partitionBy } of outputs) {
    if (!file || !partitionBy) continue;
    const inside = used.find((path) =>
      identityOf(resolve(folder, path)).startsWith(identityOf(resolve(folder, file)) + sep),
    );
    if (inside)
      throw new OnefoldError("usage", `${inside} is inside ${file}, which each run replaces whole. Keep it elsewhere.`);
  }
}

/** Refuses to write a file that the pipeline reads, or to write one file twice. */
export async function checkOutputFiles(plan: Plan): Promise<void> {
  const { outputs, pipeline, folder, state } = plan;
  refuseFilesInPartitions(plan);
  const written = [
    ...outputs.map(({ file }, position) => ({ file, setting: `outputs.${position}` })),
    { file: pipeline.openLineage?.file, setting: "openLineage" },
  ].flatMap(({ file, setting }) => (file ? [{ file, setting, path: resolve(folder, file) }] : []));
  if (written.length === 0) return;

  const writers = new Map<string, string>();
  for (const { file, setting, path } of written) {
    const identity = identityOf(path);
    const earlier = writers.get(identity);
    if (earlier)
      throw new OnefoldError("usage", `${earlier} and ${setting} both write ${file}. Give each its own file.`);
    if (state && isInStore(identity, state)) {
      throw new OnefoldError(
        "usage",
        `${setting} writes ${file}, which is among the state folder's own files. Write it elsewhere.`,
      );
    }
    writers.set(identity, setting);
  }

  for (const [source, { file: patterns }] of Object.entries(pipeline.sources)) {
    for (const pattern of toList(patterns)) {
      const isRead = await matcherOf(pattern, folder);
      const clash = written.find(({ path }) => isRead(path));
      if (!clash) continue;
      const as = pattern === clash.file ? "" : ` as ${pattern}`;
      throw new OnefoldError(
        "usage",
        `${clash.file} is an output and also a source: ${source} reads it${as}. Write the output to another name or folder.`,
      );
    }
  }
}
