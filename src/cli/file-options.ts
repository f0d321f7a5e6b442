import type { Command } from "commander";
import { collect } from "./options.js";

/** The settings of a file source that the command line can give. */
const FILE_OPTIONS = {
  encoding: ["--encoding", "name", "the encoding, such as windows-1252, where it is not UTF-8"],
  delimiter: ["--delimiter", "text", "what separates the cells (default: detect)"],
  headerRow: ["--header-row", "number", "the row of the column names, or 0 for none (default: detect)"],
  sheet: ["--sheet", "name", "a workbook's sheet, by name or position"],
  records: ["--records", "path", "the dotted path to a JSON file's array of records"],
  maxRejects: ["--max-rejects", "count", "how many unreadable rows to leave out, or a share such as 1%"],
} as const;

export type FileSetting = keyof typeof FILE_OPTIONS;
export type FileFlags = { readonly [Setting in FileSetting]?: readonly string[] };

export const FILE_SETTINGS = Object.keys(FILE_OPTIONS) as FileSetting[];

export function withFileFlags(command: Command, settings: readonly FileSetting[] = FILE_SETTINGS): Command {
  command.optionsGroup("Reading the files (each repeats, and file= limits it to one):");
  for (const setting of settings) {
    const [flag, value, help] = FILE_OPTIONS[setting];
    command.option(`${flag} <[file=]${value}>`, help, collect);
  }
  return command.optionsGroup("Options:");
}

/** Errors name a pipeline's settings. This adds the option for each that `error` names. */
export function nameOptions(error: unknown): never {
  if (!(error instanceof Error)) throw error;
  const named = error.message.match(/\b(maxRejects|headerRow|delimiter|(sheet|records)(?=:))/g) as FileSetting[] | null;
  for (const setting of new Set(named))
    error.message += `\nOn the command line, ${setting} is ${FILE_OPTIONS[setting][0]}.`;
  throw error;
}
