import { basename, resolve } from "node:path";
import { escapeTemplate } from "../core/pipeline/interpolate.js";
import type { Pipeline } from "../core/pipeline/schema.js";
import { uniqueNames } from "../core/table.js";
import { FILE_SETTINGS, type FileFlags, type FileSetting } from "./file-options.js";

type Source = Pipeline["sources"][string];

const NUMBER_SETTINGS: readonly FileSetting[] = ["headerRow", "maxRejects"];

const stemOf = (file: string): string => basename(file).replace(/\.[^.]+?(\.gz)?$/i, "");

/** Whether `text` is the file's path, name or stem. */
export function isNameOf(file: string, text: string): boolean {
  return text === stemOf(file) || text === basename(file) || resolve(text) === resolve(file);
}

/** The values that were given as `FILE=VALUE` for this file, or else those given for every file. */
export function valuesFor(file: string, files: readonly string[], given: readonly string[] = []): string[] {
  const own: string[] = [];
  const shared: string[] = [];
  for (const text of given) {
    const [, name, value] = /^([^=]+)=(.+)$/s.exec(text) ?? [];
    if (!name || !files.some((each) => isNameOf(each, name))) shared.push(text);
    else if (isNameOf(file, name)) own.push(value);
  }
  return own.length > 0 ? own : shared;
}

/** A valid and unique table name for each file, from its stem, avoiding the names in `taken`. */
async function sourceNames(files: readonly string[], taken: readonly string[]): Promise<string[]> {
  let stems = files.map(stemOf);
  if (/\P{ASCII}/u.test(stems.join(""))) stems = stems.map((await import("any-ascii")).default);
  const valid = stems.map((stem) => stem.replace(/\W+/g, "_").replace(/^(?=\d|$)/, "_"));
  return uniqueNames([...taken, ...valid]).slice(taken.length);
}

/** A source for each file on the command line, in order, under a name that is not in `taken`. */
export async function fileSources(
  files: readonly string[],
  taken: readonly string[],
  flags: FileFlags,
): Promise<Record<string, Source>> {
  const names = await sourceNames(files, taken);
  const sourceOf = (file: string): Source => {
    const settings = FILE_SETTINGS.map((setting) => {
      const value = valuesFor(file, files, flags[setting]).at(-1);
      return [setting, NUMBER_SETTINGS.includes(setting) && /^\d+$/.test(value ?? "") ? Number(value) : value];
    });
    return { file: escapeTemplate(file), ...Object.fromEntries(settings) };
  };
  return Object.fromEntries(files.map((file, at) => [names[at], sourceOf(file)]));
}
