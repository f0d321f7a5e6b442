import { OnefoldError } from "../../core/errors.js";
import type { SourceSpec } from "../../core/pipeline/source-schema.js";
import { foldName } from "../../core/table.js";
import { listed, suggest } from "../../core/words.js";
import { declarationsOf } from "../../tables/columns/declarations.js";
import { SheetReader } from "./sheet-reader.js";
import type { Sheet, Workbook } from "./workbook.js";

const GLANCED_ROWS = 40;

interface Glance {
  readonly sheet: Sheet;
  /** The filled cells of its first filled rows, folded as column names are. */
  readonly rows: readonly (readonly string[])[];
}

export interface Choice {
  readonly sheet: Sheet;
  /** Sheets that hold something, and were left out without the pipeline saying so. */
  readonly passedOver: readonly string[];
}

async function glanceAt(workbook: Workbook, sheet: Sheet): Promise<Glance> {
  const rows: string[][] = [];
  const reader = new SheetReader(workbook, (_row, cells) => rows.push(cells.map(({ text }) => foldName(text))));
  await workbook.archive.read(sheet.part, reader, () => rows.length >= GLANCED_ROWS);
  return { sheet, rows: rows.slice(0, GLANCED_ROWS) };
}

/** A name wins over a position, as YAML reads a sheet called 2026 as a number. */
function namedSheet({ sheets, archive }: Workbook, wanted: string | number): Sheet {
  const visible = sheets.filter(({ hidden }) => !hidden);
  const sheet = sheets.find(({ name }) => foldName(name) === foldName(String(wanted))) ?? visible[Number(wanted) - 1];
  if (sheet) return sheet;
  const known = sheets.map(({ name }) => name);
  throw new OnefoldError(
    "data",
    `${archive.file.name} has no sheet ${wanted}. ${suggest(String(wanted), known, "sheets")}`,
  );
}

/** The sheet that the pipeline names, or else the only visible one that could be meant. */
export async function chooseSheet(workbook: Workbook, spec: SourceSpec): Promise<Choice> {
  if (spec.sheet !== undefined) return { sheet: namedSheet(workbook, spec.sheet), passedOver: [] };
  const visible = workbook.sheets.filter(({ hidden }) => !hidden);
  const glances = visible.length > 1 ? await Promise.all(visible.map((sheet) => glanceAt(workbook, sheet))) : [];
  const filled = glances.filter(({ rows }) => rows.length > 0);
  const expected = declarationsOf(spec).flatMap(({ from, optional }) => (optional ? [] : [foldName(from)]));
  const declared = filled.filter(
    ({ rows }) => expected.length > 0 && rows.some((row) => expected.every((name) => row.includes(name))),
  );
  // A cover or a page of notes has a line of text here and there. A table has cells side by side.
  const tables = filled.filter(({ rows }) => rows.some((row) => row.length > 1));
  const likely = ([declared, tables].find((list) => list.length > 0) ?? filled).map(({ sheet }) => sheet);
  if (likely.length > 1) {
    throw new OnefoldError(
      "data",
      `${workbook.archive.file.name} has several sheets with data: ${listed(likely.map(({ name }) => name))}. ` +
        `Choose one with sheet, as in "sheet: ${likely[0].name}".`,
    );
  }
  const sheet = likely[0] ?? visible[0] ?? workbook.sheets[0];
  return { sheet, passedOver: filled.flatMap((other) => (other.sheet === sheet ? [] : [other.sheet.name])) };
}
