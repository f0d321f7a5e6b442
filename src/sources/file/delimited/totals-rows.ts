import { nameList, quoteName } from "../../../core/sql.js";
import { type Column, ORDER, type Table } from "../../../core/table.js";
import { quoted } from "../../../core/words.js";
import type { LocalEngine } from "../../../engines/duckdb/engine.js";
import { rejectWhere } from "../../../tables/rejects.js";
import type { FileRows } from "../format.js";

const TOTAL_WORDS =
  "(grand |sub[- ]?|sous-|overall |report )?total(s|e|es|en|t)?|sum|summe|summa|suma|soma|somme|totaal|gesamt(summe)?|zwischensumme|razem|toplam|итого|всего|合計|合计|总计|總計|小計|小计|합계";
/** A label that is nothing but a word for a total. */
const BARE_LABEL = `^(${TOTAL_WORDS})( general| général| geral)? ?:?$`;
/** As in "Total sales" and "North total", which a name could also be. */
const LOOSE_LABEL = new RegExp(`^(${TOTAL_WORDS})[ :(]| (sub)?total:?$`, "iu");
const FIGURE = /^[-+(]? ?(\p{Sc}|[A-Z]{3})? ?-?[\d.,'’\s]*\d ?(\p{Sc}|[A-Z]{3}|%)?[-)]?$/u;
const NOTE =
  /^((report |file )?(generated|exported|printed|created|downloaded|run) (on|at|by|from|\d)|(generated|exported|printed|source|notes?):|end of |page \d|\(?[\d,]+ (rows?|records?)\b|confidential|copyright |©|\* ?\w|[-=_*]{3})/i;

/** Totals and notes are looked for in this many rows at the end of each file. */
const LAST_ROWS = 5;
const MOST_CANDIDATES = 100_000;

interface Candidate {
  readonly order: string;
  readonly file: string;
  readonly isAtEnd: boolean;
  readonly cells: (string | null)[];
}

function candidatesOf(local: LocalEngine, { table, files }: FileRows): Promise<Candidate[]> {
  const { relation, columns, rows } = table;
  const isAtEnd =
    files.length === 1
      ? `${ORDER} >= ${rows - LAST_ROWS}`
      : `${ORDER} IN (SELECT unnest(max(${ORDER}, ${LAST_ROWS})) FROM ${relation} GROUP BY _file)`;
  const list = `SELECT ${ORDER} AS "order", _file AS file, ${isAtEnd} AS "isAtEnd",
    [${columns.map(({ name }) => `CAST(${quoteName(name)} AS VARCHAR)`).join(", ")}] AS cells FROM ${relation}`;
  const first = quoteName(columns[0].name);
  const isLabelled = columns[0].type === "text" ? local.dialect.matches(first, `(?i)${BARE_LABEL}`) : "false";
  return local.query<Candidate>(
    `SELECT * FROM (${list} WHERE ${isAtEnd} OR ${isLabelled}) ORDER BY "order" DESC LIMIT ${MOST_CANDIDATES}`,
  );
}

/** Whether one of the row's figures is the sum of the others in its column. The marks are left out of both. */
async function addsUp(local: LocalEngine, table: Table, row: Candidate): Promise<boolean> {
  const figures = table.columns.filter((_, at) => FIGURE.test(row.cells[at] ?? ""));
  const readings = ({ name }: Column): string[] =>
    ["[^-0-9.]", "[^-0-9]"].map(
      (rest) => `TRY_CAST(regexp_replace(CAST(${quoteName(name)} AS VARCHAR), '${rest}', '', 'g') AS DECIMAL(38, 6))`,
    );
  const tests = figures
    .slice(0, 20)
    .flatMap(readings)
    .map((value) => {
      const own = `max(${value}) FILTER (WHERE ${ORDER} = ${row.order})`;
      return `(count(${value}) > 2 AND ${own} <> 0 AND sum(${value}) = 2 * ${own})`;
    });
  const [{ found }] = await local.query(
    `SELECT ${tests.join(" OR ")} AS found FROM ${table.relation} WHERE _file = ${local.dialect.literal(row.file)} AND ${ORDER} <= ${row.order}`,
  );
  return found === true;
}

async function kindOf(
  local: LocalEngine,
  table: Table,
  row: Candidate,
  isLast: boolean,
): Promise<"totals" | "note" | undefined> {
  const values = row.cells.filter((cell) => cell !== null);
  const [label, ...others] = values;
  const hasGaps = values.length < row.cells.length;
  if (others.length === 0 && row.cells[0] !== null) {
    return isLast && (NOTE.test(label) || (/\d/.test(label) && LOOSE_LABEL.test(label))) ? "note" : undefined;
  }
  const figures = others.filter((cell) => !/^[-–—]$/.test(cell));
  if (!figures.every((cell) => FIGURE.test(cell))) return undefined;
  if (new RegExp(BARE_LABEL, "iu").test(label)) return figures.length > 0 && (isLast || hasGaps) ? "totals" : undefined;
  const isSuspect = LOOSE_LABEL.test(label) ? figures.length > 0 : row.cells[0] === null && FIGURE.test(label);
  return isLast && isSuspect && (await addsUp(local, table, row)) ? "totals" : undefined;
}

/** Rejects rows that sum the others or annotate the file, so that they are neither counted as data nor lost unseen. */
export async function setAsideTotals(local: LocalEngine, rows: FileRows): Promise<FileRows> {
  const { table } = rows;
  if (table.columns.length < 2 || table.rows < 2) return rows;
  const reasons = new Map<string, string>();
  const filesWithLaterData = new Set<string>();
  for (const row of await candidatesOf(local, rows)) {
    const kind = await kindOf(local, table, row, row.isAtEnd && !filesWithLaterData.has(row.file));
    const text = quoted(row.cells.filter(Boolean).join(", "));
    if (kind)
      reasons.set(
        row.order,
        `${text} looks like ${kind === "note" ? "a note under the table" : "a totals row"} (footer: false reads it as data)`,
      );
    else filesWithLaterData.add(row.file);
  }
  if (reasons.size === 0) return rows;

  const orders = `[${[...reasons.keys()].join(", ")}]`;
  const reason = `[${[...reasons.values()].map(local.dialect.literal).join(", ")}][list_position(${orders}, ${ORDER})]`;
  const isSetAside = `${ORDER} IN (${[...reasons.keys()].join(", ")})`;
  const rejects = await rejectWhere(local, table, isSetAside, reason);
  const kept = await local.store(
    `SELECT ${nameList([...table.columns, ...table.lineage])}, ${ORDER} FROM ${table.relation} WHERE NOT (${isSetAside}) ORDER BY ${ORDER}`,
  );
  return { ...rows, table: { ...table, ...kept }, rejects: [...rows.rejects, rejects] };
}
