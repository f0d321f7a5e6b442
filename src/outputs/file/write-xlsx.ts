import { createReadStream, createWriteStream, statSync } from "node:fs";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { ZipFile } from "yazl";
import { OnefoldError } from "../../core/errors.js";
import { isGzipped } from "../../core/file-format.js";
import { CELL_LENGTH, columnLetters, SHEET_COLUMNS, SHEET_ROWS } from "../../core/spreadsheet.js";
import { countWhere, inOrder, quoteName } from "../../core/sql.js";
import type { Column } from "../../core/table.js";
import { formatCount, plural } from "../../core/words.js";
import type { LocalEngine } from "../../engines/duckdb/engine.js";
import { countAll } from "../../engines/engine.js";
import type { RunContext } from "../../tables/context.js";
import type { OutputJob } from "../destination.js";
import { BARE_LINES, copyText } from "./copy-text.js";
import type { FileWriter } from "./writer.js";
import { CELL_TYPES, type CellType, escaped, needsEscaping, TEXT_FORMAT } from "./xlsx-cells.js";
import { FIRST_FORMAT_STYLE, fixedParts, HEADER_STYLE, SHEET_END, SHEET_PART, sheetStart } from "./xlsx-parts.js";

const WIDEST_COLUMN = 60;
const OTHER_FORMAT = "Write CSV or Parquet instead.";

/** A fixed time, so that the same rows give the same file. Low compression is nearly as small, and far quicker. */
const ENTRY = { mtime: new Date(1980, 0, 1), forceDosTimestamp: true, compressionLevel: 2 };

interface SheetColumn {
  readonly column: Column;
  /** Absent for a column of text cells. */
  readonly type?: CellType;
  readonly format: string;
  readonly width: number;
  readonly hasEscapes: boolean;
}

function requireRoom({ table, spec }: OutputJob): void {
  if (isGzipped(spec.file as string)) throw new OnefoldError("usage", "A workbook is packed already. Leave out .gz.");
  const refuse = (has: string, most: number): never => {
    throw new OnefoldError("data", `${spec.from} has ${has}, and a sheet holds ${formatCount(most)}. ${OTHER_FORMAT}`);
  };
  if (table.rows >= SHEET_ROWS) refuse(plural(table.rows, "row"), SHEET_ROWS - 1);
  if (table.columns.length > SHEET_COLUMNS) refuse(plural(table.columns.length, "column"), SHEET_COLUMNS);
}

/** A column with any value that its type of cell would change is written as text, all of it. */
async function sheetColumns({ table, spec }: OutputJob, { local, warn }: RunContext): Promise<SheetColumn[]> {
  const questions = table.columns.flatMap((column, at) => {
    const name = quoteName(column.name);
    const text = local.dialect.asText(name, column);
    const type = CELL_TYPES[column.type];
    const utf16 = `length(regexp_replace(${text}, '[\\x{10000}-\\x{10ffff}]', '..', 'g'))`;
    return [
      [`length ${at}`, `max(CASE WHEN length(${text}) > ${CELL_LENGTH >> 1} THEN ${utf16} ELSE length(${text}) END)`],
      [`special ${at}`, countWhere(type ? (type.unfit?.test(name) ?? "false") : needsEscaping(text))],
    ];
  });
  const found = await countAll(local, table.relation, Object.fromEntries(questions));
  return table.columns.map((column, at) => {
    const [length, special] = [found[`length ${at}`], found[`special ${at}`]];
    if (length > CELL_LENGTH) {
      const most = formatCount(CELL_LENGTH);
      throw new OnefoldError(
        "data",
        `${column.name} has a value of ${plural(length, "character")}, and a cell holds ${most}. ${OTHER_FORMAT}`,
      );
    }
    const usual = CELL_TYPES[column.type];
    if (usual && special > 0) {
      const message = `${column.name} is text in ${spec.file}, as a spreadsheet cannot hold ${usual.unfit?.what}.`;
      warn({ code: "writtenAsText", table: spec.from, message, count: special, samples: [] });
    }
    const type = special > 0 ? undefined : usual;
    const width = Math.min(WIDEST_COLUMN, Math.max(length, column.name.length) + 2);
    return { column, type, format: type?.format(column) ?? TEXT_FORMAT, width, hasEscapes: !usual && special > 0 };
  });
}

function textCell(text: string): string {
  return `' t="inlineStr"><is><t xml:space="preserve">' || ${text} || '</t></is></c>'`;
}

/** SQL for a row's XML. A null makes its whole cell null, which `concat` leaves out. */
function rowXml(columns: readonly SheetColumn[], formats: readonly string[], { dialect }: LocalEngine): string {
  const cells = columns.map(({ column, type, format, hasEscapes }, at) => {
    const value = `c${at}`;
    const start = `'<c r="${columnLetters(at)}' || r || '" s="${FIRST_FORMAT_STYLE + formats.indexOf(format)}"'`;
    if (type) return `${start} || '${type.tag ? ` t="${type.tag}"` : ""}><v>' || ${type.stored(value)} || '</v></c>'`;
    const text = dialect.asText(value, column);
    return `${start} || ${textCell(hasEscapes ? `CASE WHEN ${needsEscaping(text)} THEN ${escaped(text)} ELSE ${text} END` : text)}`;
  });
  return `concat('<row r="', r, '">', ${cells.join(", ")}, '</row>')`;
}

async function headerXml(columns: readonly Column[], local: LocalEngine): Promise<string> {
  const names = columns.map(({ name }) => local.dialect.literal(name)).join(", ");
  const cells = await local.query(`SELECT ${textCell(escaped("name"))} AS xml FROM unnest([${names}]) names(name)`);
  return `<row r="1">${cells.map(({ xml }, at) => `<c r="${columnLetters(at)}1" s="${HEADER_STYLE}"${xml}`).join("")}</row>`;
}

async function pack(
  parts: readonly [string, string][],
  start: string,
  rowsPath: string,
  path: string,
  signal: AbortSignal,
): Promise<void> {
  async function* sheet(): AsyncGenerator<Buffer> {
    yield Buffer.from(start);
    yield* createReadStream(rowsPath, { highWaterMark: 2 ** 20, signal });
    yield Buffer.from(SHEET_END);
  }
  const zip = new ZipFile();
  const output = zip.outputStream as Readable;
  const fail = (error: Error): unknown => output.destroy(error);
  zip.on("error", fail);
  for (const [name, xml] of parts) zip.addBuffer(Buffer.from(xml), name, ENTRY);
  const size = Buffer.byteLength(start) + statSync(rowsPath).size + SHEET_END.length;
  zip.addReadStream(Readable.from(sheet()).on("error", fail), SHEET_PART, { ...ENTRY, size });
  zip.end();
  await pipeline(output, createWriteStream(path));
}

/** DuckDB writes the rows' XML, so that no row becomes a JavaScript object. */
export const writeXlsx: FileWriter = async (job, path, context) => {
  const { table, spec } = job;
  const { local } = context;
  requireRoom(job);
  const columns = await sheetColumns(job, context);
  const formats = [...new Set(columns.map(({ format }) => format))];
  const values = inOrder(table, table.columns.map(({ name }, at) => `${quoteName(name)} AS c${at}`).join(", "));
  const numbered = `SELECT *, CAST(row_number() OVER () + 1 AS VARCHAR) AS r FROM (${values})`;
  const rowsPath = join(context.scratch, `${local.newTableName()}.xml`);
  const rows = await copyText(
    local,
    job,
    `SELECT ${rowXml(columns, formats, local)} FROM (${numbered})`,
    rowsPath,
    BARE_LINES,
  );

  const lastCell = `${columnLetters(columns.length - 1)}${rows + 1}`;
  const start =
    sheetStart(
      lastCell,
      columns.map(({ width }) => width),
    ) + (await headerXml(table.columns, local));
  await pack(fixedParts(spec.from, formats), start, rowsPath, path, context.signal);
  await rm(rowsPath);
  return { rows };
};
