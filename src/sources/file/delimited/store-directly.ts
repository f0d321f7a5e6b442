import { createWriteStream, rmSync } from "node:fs";
import { pipeline } from "node:stream/promises";
import { nameList, quoteName } from "../../../core/sql.js";
import { findColumn, foldName } from "../../../core/table.js";
import type { Stored } from "../../../engines/engine.js";
import { encodingOf, isUtf8 } from "../decoder.js";
import { firstBytes, startsAsGzip } from "../read-bytes.js";
import { readText } from "../read-text.js";
import { type Layout, USUAL_DELIMITERS } from "./layout.js";
import { cellName, csvRelation, MOST_TRIMMED_COLUMNS } from "./scan.js";
import { isIrregularity, type StoredRows, scratchPath, storeCells, type Target, tableOfCells } from "./store-cells.js";
import { surveyOf } from "./survey.js";

/** The lines before the data, if DuckDB can skip them: with mixed line ends there it silently skips every row. */
function linesToSkip({ preamble }: Layout): number | undefined {
  const lineEnds = preamble.match(/\r\n?|\n/g) ?? [];
  const hasQuotesAbove = preamble.slice(0, preamble.trimEnd().search(/[^\r\n]*$/)).includes('"');
  return new Set(lineEnds).size === 1 && !hasQuotesAbove ? lineEnds.length : undefined;
}

/** The file as UTF-8 on disk: itself, or a copy at `spare`. */
async function plainPath({ file }: Layout, encoding: string | undefined, spare: string): Promise<string> {
  const start = firstBytes(file.path, 3);
  if (!startsAsGzip(start) && isUtf8(encodingOf(start, encoding))) return file.path;
  await pipeline(readText(file, encoding), createWriteStream(spare));
  return spare;
}

async function scanFile(layout: Layout, target: Target): Promise<Stored | undefined> {
  const { delimiter, header } = layout;
  const skip = linesToSkip(layout);
  if (skip === undefined || header.length < 2 || !USUAL_DELIMITERS.includes(delimiter)) return undefined;
  const spare = scratchPath(target.context);
  try {
    const path = await plainPath(layout, target.node.spec.encoding, spare);
    const { spaces, hasTreacherousQuotes } = await surveyOf(path, delimiter);
    if (hasTreacherousQuotes || (spaces && target.columns.length > MOST_TRIMMED_COLUMNS)) return undefined;
    const cells = new Map(layout.names.map((name, at) => [foldName(name), cellName(at)]));
    const relation = csvRelation({ path, delimiter, skip }, [...cells.values()]);
    const names = target.columns.map(({ name }) => cells.get(foldName(name)));
    return await storeCells({ relation, names, spaces }, target).catch((error) =>
      isIrregularity(error) ? undefined : Promise.reject(error),
    );
  } finally {
    rmSync(spare, { force: true });
  }
}

/**
 * The rows less the blank ones, or nothing if the header may be among them. Asking afterwards is far cheaper than
 * testing each row in the scan, as a column's statistics mostly give the answer.
 */
async function dataRowsOf(
  stored: Stored,
  { header, names }: Layout,
  { columns, context: { local } }: Target,
): Promise<Stored | undefined> {
  const isBlank = `${quoteName(names[0])} IS NULL AND concat(${nameList(columns)}) = ''`;
  const last = header.length - 1;
  const mayBeHeader =
    findColumn(columns, names[last])?.type === "text" &&
    `${quoteName(names[last])} = ${local.dialect.literal(header[last])}`;
  const count = (condition: string | false): string =>
    condition ? `(SELECT count(*) FROM ${stored.relation} WHERE ${condition})` : "0";
  const [{ blank, headers }] = await local.query(
    `SELECT ${count(isBlank)} > 0 AS blank, ${count(mayBeHeader)} > 0 AS headers`,
  );
  // DuckDB has more than one way of losing every row without a word.
  const isDoubtful = headers || stored.rows === 0;
  if (!blank && !isDoubtful) return stored;
  const kept = isDoubtful ? undefined : await local.store(`SELECT * FROM ${stored.relation} WHERE NOT (${isBlank})`);
  await local.release(stored);
  return kept;
}

/**
 * Has DuckDB read one file as it is, which is several times as fast as tidying it first. The result is the rows that
 * tidying would give, or nothing.
 */
export async function storeDirectly(layout: Layout, target: Target): Promise<StoredRows | undefined> {
  const scanned = await scanFile(layout, target);
  const stored = scanned && (await dataRowsOf(scanned, layout, target));
  if (!stored) return undefined;
  const { name } = layout.file;
  const place = `${target.context.local.dialect.literal(name)} AS _file, rowid + 1 AS _row`;
  return {
    files: [name],
    table: tableOfCells(stored, place, target),
    stored,
    read: stored.rows,
    rejects: [],
    warnings: [],
  };
}
