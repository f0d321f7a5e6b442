import { rmSync } from "node:fs";
import type { SourceNode } from "../../core/graph.js";
import { listed } from "../../core/words.js";
import type { RunContext } from "../../tables/context.js";
import { readDelimited } from "../file/delimited/read-delimited.js";
import type { DataFile, FormatReader } from "../file/format.js";
import { Archive } from "./archive.js";
import { chooseSheet } from "./choose-sheet.js";
import { setAsideFaults } from "./faults.js";
import { type SheetCsv, writeSheetCsv } from "./sheet-csv.js";
import { openWorkbook } from "./workbook.js";

function convert(file: DataFile, node: SourceNode, context: RunContext): Promise<SheetCsv> {
  return Archive.use(file, context.signal, async (archive) => {
    const workbook = await openWorkbook(archive);
    const { sheet, passedOver } = await chooseSheet(workbook, node.spec);
    if (passedOver.length > 0) {
      const message = `Read the sheet ${sheet.name} of ${file.name}, and not ${listed(passedOver)}. If that is right, sheet: ${sheet.name} ends this warning.`;
      context.warn({ code: "sheets", table: node.name, message, count: passedOver.length, samples: [...passedOver] });
    }
    return writeSheetCsv(workbook, sheet, context.scratch);
  });
}

/** Each sheet becomes the CSV that it stands for, so that headers, titles, totals and types are read the same way. */
export const readXlsx: FormatReader = async (files, node, context) => {
  const sheets: SheetCsv[] = [];
  for (const file of files) sheets.push(await convert(file, node, context));
  const texts = files.map(({ name }, at) => ({ name, path: sheets[at].path }));
  const parts = await readDelimited(
    texts,
    { ...node, spec: { ...node.spec, delimiter: ",", encoding: undefined } },
    context,
  );
  for (const { path } of sheets) rmSync(path);
  if (!sheets.some(({ hasFaults }) => hasFaults)) return parts;
  return Promise.all(parts.map((part) => setAsideFaults(context.local, part, node.spec)));
};
