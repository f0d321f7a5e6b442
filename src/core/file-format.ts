import { OnefoldError } from "./errors.js";
import { FILE_FORMATS, type FileFormat } from "./pipeline/source-schema.js";

const OTHER_EXTENSIONS: Readonly<Record<string, FileFormat>> = {
  txt: "csv",
  tab: "tsv",
  ndjson: "jsonl",
  xlsm: "xlsx",
};

export function isGzipped(path: string): boolean {
  return /\.gz$/i.test(path);
}

/** The format that a file's extension stands for, unless the pipeline names one. */
export function fileFormatOf(path: string, named?: FileFormat): FileFormat {
  const extension = /\.([^./\\]+?)(\.gz)?$/i.exec(path)?.[1].toLowerCase() ?? "";
  const format = named ?? FILE_FORMATS.find((each) => each === extension) ?? OTHER_EXTENSIONS[extension];
  if (typeof format === "string") return format;
  const remedy = extension === "xls" ? "Save it as .xlsx." : `Set format to one of ${FILE_FORMATS.join(", ")}.`;
  throw new OnefoldError("usage", `The name ${path} does not tell its format. ${remedy}`);
}
