import { nameList, quoteName } from "../../../core/sql.js";
import { type Column, ORDER, type Table } from "../../../core/table.js";
import { quoted } from "../../../core/words.js";
import type { LocalEngine } from "../../../engines/duckdb/engine.js";
import type { Dialect } from "../../../engines/engine.js";
import { rejectWhere } from "../../../tables/rejects.js";
import type { FileRows } from "../format.js";

const TOTAL_WORDS =
  "(grand |sub[- ]?|sous-|overall |report )?total(s|e|es|en|t)?|sum|summe|summa|suma|soma|somme|totaal|gesamt(summe)?|zwischensumme|razem|toplam|итого|всего|合計|合计|总计|總計|小計|小计|합계";
/** A label that is nothing but a word for a total. */
const BARE_LABEL = new RegExp(`^(${TOTAL_WORDS})( general| général| geral)? ?:?$`, "iu");
/** As in "Total sales" and "North total", which a name could also be. */
const LOOSE_LABEL = new RegExp(`^(${TOTAL_WORDS})[ :(]| (sub)?total:?$`, "iu");
const FIGURE = /^[-+(]? ?(\p{Sc}|[A-Z]{3})? ?-?[\d.,'’\s]*\d ?(\p{Sc}|[A-Z]{3}|%)?[-)]?$/u;
const NOTE =
  /^((report |file )?(generated|exported|printed|created|downloaded|run) (on|at|by|from|\d)|(generated|exported|printed|source|notes?):|end of |page \d|\(?[\d,]+ (rows?|records?)\b|confidential|copyright |©|\* ?\w|[-=_*`]{3})/i;
const UNIT =
  /^(\(\D.{0,15}\)|\[.{1,16}\]|\p{Sc}|%|EUR|USD|GBP|CHF|[kcm]?m|[km]?g|m?[ls]|t|h|lbs?|pcs|units|days|°[CF]|kWh|:?-{3,}:?)$/u;

/** Totals and notes are looked for in this many rows at the end of each file. */
export const LAST_ROWS = 5;
export const MOST_CANDIDATES = 100_000;

export interface Candidate {
  readonly order: string;
  readonly file: string;
  readonly row: number;
  readonly isAtEnd: boolean;
  readonly cells: (string | null)[];
}

/** SQL for whether the first column is a word for a total. */
export function isLabelled({ name, type }: Column, dialect: Dialect): string {
  return type === "text" ? dialect.matches(quoteName(name), `(?i)${BARE_LABEL.source}`) : "false";
}

/** The first two and the last rows of each file, and those labelled as totals, from the last to the first. */
function candidatesOf(local: LocalEngine, { table, files }: FileRows): Promise<Candidate[]> {
  const { relation, columns, rows } = table;
  const isAtEnd =
    files.length === 1
      ? `${ORDER} >= ${rows - LAST_ROWS}`
      : `${ORDER} IN (SELECT unnest(max(${ORDER}, ${LAST_ROWS})) FROM ${relation} GROUP BY _file)`;
  const cells = columns.map(({ name }) => `CAST(${quoteName(name)} AS VARCHAR)`).join(", ");
  return local.query<Candidate>(
    `SELECT * FROM (SELECT ${ORDER} AS "order", _file AS file, CAST(least(_row, 3) AS INTEGER) AS "row", ${isAtEnd} AS "isAtEnd", [${cells}] AS cells
       FROM ${relation} WHERE ${isAtEnd} OR ${files.length === 1 ? `${ORDER} < 2` : "_row <= 2"} OR ${isLabelled(columns[0], local.dialect)})
     ORDER BY "order" DESC LIMIT ${MOST_CANDIDATES}`,
  );
}

/** Whether an aggregate is true of the rows of a candidate's file, down to the candidate. */
type Holds = (row: Candidate, aggregate: string) => Promise<boolean>;

async function holdsDownTo(row: Candidate, aggregate: string, table: Table, local: LocalEngine): Promise<boolean> {
  const rows = `${table.relation} WHERE _file = ${local.dialect.literal(row.file)} AND ${ORDER} <= ${row.order}`;
  return (await local.query(`SELECT ${aggregate} AS holds FROM ${rows}`))[0].holds === true;
}

/** Whether one of the row's figures is the sum of those above it, read with a decimal point or with no mark at all. */
function addsUp(row: Candidate, table: Table): string {
  const figures = table.columns.filter((_, at) => FIGURE.test(row.cells[at] ?? "")).slice(0, 20);
  const readings = ({ name }: Column): string[] =>
    ["[^-0-9.]", "[^-0-9]"].map(
      (rest) => `TRY_CAST(regexp_replace(CAST(${quoteName(name)} AS VARCHAR), '${rest}', '', 'g') AS DECIMAL(28, 6))`,
    );
  const tests = figures.flatMap(readings).map((value) => {
    const own = `max(${value}) FILTER (WHERE ${ORDER} = ${row.order})`;
    return `(count(${value}) > 2 AND ${own} <> 0 AND sum(${value}) = 2 * ${own})`;
  });
  return tests.join(" OR ");
}

/** `isLast` says that no data follows the row in its file. */
async function isTotals(row: Candidate, isLast: boolean, table: Table, holds: Holds): Promise<boolean> {
  const [label = "", ...others] = row.cells.filter((cell) => cell !== null);
  const figures = others.filter((cell) => !/^[-–—]$/.test(cell));
  if (!figures.every((cell) => FIGURE.test(cell))) return false;
  if (BARE_LABEL.test(label)) return figures.length > 0 && (isLast || row.cells.includes(null));
  const isSuspect = LOOSE_LABEL.test(label) ? figures.length > 0 : row.cells[0] === null && FIGURE.test(label);
  return isLast && isSuspect && holds(row, addsUp(row, table));
}

/** A lone first cell, in the usual words of a note, or a sentence under a column of single words. */
async function isNote(row: Candidate, table: Table, holds: Holds): Promise<boolean> {
  const [text, ...others] = row.cells;
  if (text === null || others.some((cell) => cell !== null)) return false;
  if (NOTE.test(text) || (/\d/.test(text) && LOOSE_LABEL.test(text))) return true;
  if (!/^(\S+ +){3}\p{L}/u.test(text)) return false;
  const isPhrase = `contains(${quoteName(table.columns[0].name)}, ' ') AND ${quoteName(table.columns[1].name)} IS NOT NULL`;
  return holds(row, `count(${quoteName(table.columns[1].name)}) > 1 AND NOT bool_or(${isPhrase})`);
}

function isUnits({ row, cells }: Candidate, below?: Candidate): boolean {
  const isOverFigure = (cell: string | null, at: number): boolean =>
    cell !== null && FIGURE.test(below?.cells[at] ?? "");
  return row === 1 && cells.every((cell) => cell === null || UNIT.test(cell)) && cells.some(isOverFigure);
}

/** By `ORDER`, why each row that is not data is set aside. */
async function reasonsOf(candidates: readonly Candidate[], table: Table, holds: Holds): Promise<Map<string, string>> {
  const reasons = new Map<string, string>();
  const filesWithLaterData = new Set<string>();
  for (const [at, row] of candidates.entries()) {
    const isLast = row.isAtEnd && !filesWithLaterData.has(row.file);
    const kind =
      (isUnits(row, candidates[at - 1]) && "a row of units") ||
      (isLast && (await isNote(row, table, holds)) && "a note under the table") ||
      ((await isTotals(row, isLast, table, holds)) && "a totals row");
    if (kind)
      reasons.set(
        row.order,
        `${quoted(row.cells.filter(Boolean).join(", "))} looks like ${kind} (allRowsAreData: true keeps it)`,
      );
    else filesWithLaterData.add(row.file);
  }
  return reasons;
}

/** Whether `setAsideStrayRows` could reject any of these rows, whatever the other rows hold. */
export async function mayHaveStrayRows(candidates: readonly Candidate[], table: Table): Promise<boolean> {
  return (await reasonsOf(candidates, table, async () => true)).size > 0;
}

/** Rejects rows that sum the others or annotate the table, so that they are neither counted as data nor lost unseen. */
export async function setAsideStrayRows(local: LocalEngine, rows: FileRows): Promise<FileRows> {
  const { table } = rows;
  if (table.columns.length < 2 || table.rows < 2) return rows;
  const reasons = await reasonsOf(await candidatesOf(local, rows), table, (row, aggregate) =>
    holdsDownTo(row, aggregate, table, local),
  );
  if (reasons.size === 0) return rows;

  const orders = [...reasons.keys()].join(", ");
  const reason = `[${[...reasons.values()].map(local.dialect.literal).join(", ")}][list_position([${orders}], ${ORDER})]`;
  const rejects = await rejectWhere(local, table, `${ORDER} IN (${orders})`, reason);
  const stored = await local.store(
    `SELECT ${nameList([...table.columns, ...table.lineage])}, ${ORDER} FROM ${table.relation} WHERE ${ORDER} NOT IN (${orders}) ORDER BY ${ORDER}`,
  );
  if (rows.stored) await local.release(rows.stored);
  return { ...rows, table: { ...table, ...stored }, stored, rejects: [...rows.rejects, rejects] };
}
