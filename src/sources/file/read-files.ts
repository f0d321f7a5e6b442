import { fileFormatOf } from "../../core/file-format.js";
import type { FileFormat } from "../../core/pipeline/source-schema.js";
import { toList } from "../../core/pipeline/table-keys.js";
import { listed } from "../../core/words.js";
import { stackTables } from "../../tables/stack.js";
import type { SourceReader } from "../source.js";
import { findFiles } from "./find-files.js";
import type { DataFile, FileRows, FormatReader } from "./format.js";

const delimited = async (): Promise<FormatReader> => (await import("./delimited/read-delimited.js")).readDelimited;

/** Each format's reader loads only when a file needs it. */
const FORMATS: Record<FileFormat, () => Promise<FormatReader>> = {
  csv: delimited,
  tsv: delimited,
  parquet: async () => (await import("./parquet.js")).readParquet,
  json: async () => (await import("../json/read-json.js")).readJson,
  jsonl: async () => (await import("../json/read-json.js")).readJsonLines,
  xlsx: async () => (await import("../xlsx/read-xlsx.js")).readXlsx,
};

/** Neighbouring files of one format go to their reader together. */
function byFormat(files: readonly DataFile[], named?: FileFormat): { format: FileFormat; files: DataFile[] }[] {
  const runs: { format: FileFormat; files: DataFile[] }[] = [];
  for (const file of files) {
    const format = fileFormatOf(file.name, named);
    if (runs.at(-1)?.format !== format) runs.push({ format, files: [] });
    runs[runs.length - 1].files.push(file);
  }
  return runs;
}

export const readFiles: SourceReader = async (node, context) => {
  const parts: FileRows[] = [];
  for (const { format, files } of byFormat(
    await findFiles(toList(node.spec.file), context.plan.folder),
    node.spec.format,
  )) {
    const read = await FORMATS[format]();
    parts.push(...(await read(files, node, context)));
  }
  const layers = parts.map(({ files, table }) => ({ name: listed(files, 3), table }));
  const { table, drift } = await stackTables(context.local, layers);
  for (const finding of drift) context.warn({ ...finding, table: node.name });
  return {
    table,
    read: parts.reduce((sum, { read }) => sum + read, 0),
    rejects: parts.flatMap(({ rejects }) => rejects),
    releasable: parts.flatMap(({ stored }) => stored ?? []),
  };
};
