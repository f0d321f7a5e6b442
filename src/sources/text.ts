import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { readDelimited } from "./file/delimited/read-delimited.js";
import type { SourceReader } from "./source.js";

/** CSV text takes the same path as a file. */
export const readCsvText: SourceReader = async (node, context) => {
  const path = join(context.scratch, `text-${node.name}.csv`);
  await writeFile(path, node.spec.text ?? "");
  const [rows] = await readDelimited([{ path, name: node.name }], node, context);
  return rows;
};
