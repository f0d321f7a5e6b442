import { LIMITS } from "../../../core/limits.js";
import { countWhere, quoteName } from "../../../core/sql.js";
import { ORDER, type Table } from "../../../core/table.js";
import { countAll, type Dialect, type FileScan, type Scanned } from "../../../engines/engine.js";
import { encodingOf, isUtf8 } from "../decoder.js";
import { type Layout, layoutOf, USUAL_DELIMITERS } from "../delimited/layout.js";
import { columnsOf } from "../delimited/read-delimited.js";
import { escapePattern, SPACES } from "../delimited/row-parser.js";
import { type Candidate, isLabelled, LAST_ROWS, MOST_CANDIDATES, mayHaveStrayRows } from "../delimited/stray-rows.js";
import { firstBytes, startsAsGzip } from "../read-bytes.js";
import { type ClusterRead, type ClusterReader, tableOfScan } from "./cluster-reader.js";

const linesBeforeData = ({ preamble }: Layout): number => preamble.match(/\r\n?|\n/g)?.length ?? 0;

/** The layout of files in plain UTF-8 that all have the same header, and nothing above it. */
async function sharedLayout({ files, node: { spec } }: ClusterRead): Promise<Layout | undefined> {
  const shapeOf = (layout: Layout): string =>
    JSON.stringify([layout.header, layout.names, layout.delimiter, linesBeforeData(layout)]);
  let first: Layout | undefined;
  for (const file of files) {
    const start = firstBytes(file.path, 3);
    if (startsAsGzip(start) || !isUtf8(encodingOf(start, spec.encoding))) return undefined;
    const layout = await layoutOf(file, spec);
    first ??= layout;
    if (!layout || !first || layout.titles.length > 0 || shapeOf(layout) !== shapeOf(first)) return undefined;
  }
  return first && first.header.length > 1 && USUAL_DELIMITERS.includes(first.delimiter) ? first : undefined;
}

/** Splits each line into cells. A line that is not a whole row in the strictest spelling has none. */
function cellsOfLines({ delimiter, names }: Layout, { literal, matches }: Dialect): FileScan["select"] {
  const separator = escapePattern(delimiter);
  const cell = `"[^"]*+(?:""[^"]*+)*+"|[^"${separator}]*+`;
  const line = `${literal(delimiter)} || c0`;
  const unquoted = `c -> CASE WHEN c LIKE '"%' THEN replace(substr(c, 2, length(c) - 2), '""', '"') ELSE c END`;
  const cells = `CASE
    WHEN NOT is_valid_utf8(c0) OR octet_length(c0) > ${LIMITS.rowBytes.most} OR contains(c0, chr(0)) OR contains(c0, chr(26)) THEN NULL
    WHEN NOT contains(c0, '"') THEN split(c0, ${literal(separator)}, -1)
    WHEN ${matches(line, `^(?:${separator}(?:${cell}))++$`)}
      THEN transform(regexp_extract_all(${line}, ${literal(`${separator}(${cell})`)}, 1), ${unquoted}) END`;
  const values = names.map((_, at) => `nullif(btrim(get(__cells, ${at}), ${literal(SPACES)}), '') AS c${at}`);
  return {
    list: `${values.join(", ")}, coalesce(size(__cells) = ${names.length}, false) AS __whole`,
    from: (lines) => `(SELECT *, ${cells} AS __cells FROM ${lines})`,
  };
}

/** Whether any line is one that the usual reader would mend, reject or leave out. */
async function hasIrregularLines(
  { relation }: Scanned,
  layout: Layout,
  { context: { engine } }: ClusterRead,
): Promise<boolean> {
  const { header, names } = layout;
  const isBlank = `coalesce(${names.map((_, at) => `c${at}`).join(", ")}) IS NULL`;
  const mayBeHeader = `c${header.length - 1} = ${engine.dialect.literal(header[header.length - 1])}`;
  const { lines } = await countAll(engine, `${relation} WHERE __in_file >= ${linesBeforeData(layout)}`, {
    lines: countWhere(`NOT __whole OR ${isBlank} OR ${mayBeHeader}`),
  });
  return lines > 0;
}

async function strayCandidates(table: Table, lastRows: readonly number[], read: ClusterRead): Promise<Candidate[]> {
  const { engine } = read.context;
  const lasts = read.files.map(({ name }, at) => `${engine.dialect.literal(name)}, ${lastRows[at]}`);
  const isAtEnd = `_row + ${LAST_ROWS} > map(${lasts.join(", ")})[_file]`;
  const rows = await engine.query<Omit<Candidate, "cells"> & { cells: string }>(
    `SELECT ${ORDER} AS "order", _file AS file, CAST(least(_row, 3) AS INT) AS "row", ${isAtEnd} AS "isAtEnd",
       ${engine.dialect.jsonArray(table.columns.map(({ name }) => quoteName(name)))} AS cells
     FROM ${table.relation} WHERE _row <= 2 OR ${isAtEnd} OR ${isLabelled(table.columns[0], engine.dialect)}
     ORDER BY 1 DESC LIMIT ${MOST_CANDIDATES}`,
  );
  return rows.map((row) => ({ ...row, cells: JSON.parse(row.cells) }));
}

/** Reads files in which each line is one row, so that the cluster can split them at any line end. */
export const readDelimitedOnCluster: ClusterReader = async (read) => {
  const { files, node, context, storage } = read;
  const { dialect } = context.engine;
  const layout = await sharedLayout(read);
  if (!layout) return undefined;
  const scanned = await storage.scan({ paths: files.map(({ path }) => path), select: cellsOfLines(layout, dialect) });
  if (!scanned || (await hasIrregularLines(scanned, layout, read))) return undefined;

  const skipped = linesBeforeData(layout);
  const table = tableOfScan(scanned, columnsOf([layout], node, context), skipped, read, dialect);
  if (node.spec.allRowsAreData) return table;
  const lastRows = scanned.rows.map((count) => count - skipped);
  return (await mayHaveStrayRows(await strayCandidates(table, lastRows, read), table)) ? undefined : table;
};
