import { countWhere, quoteName } from "../../core/sql.js";
import { type Column, type ColumnType, ORDER, type Table } from "../../core/table.js";
import { plural, quoted } from "../../core/words.js";
import type { LocalEngine } from "../../engines/duckdb/engine.js";
import { plainValue } from "../../sources/file/delimited/plain-casts.js";
import { countFailures, NO_VALUE } from "../../tables/columns/convert-rows.js";
import { settleColumns } from "../../tables/columns/settle-columns.js";
import { guessType } from "./guess-type.js";
import type { ColumnProfile } from "./profile.js";

const SAMPLE_ROWS = 1000;
/** Up to this many cells, distinct values are counted exactly. */
const EXACT_CELLS = 2_000_000;
const LONGEST_PLACEHOLDER = 20;
/** A longer fraction is left to the column's real reader. */
const PLAIN_SCALE = 12;

/** For each column, its values as text in rows from all over the table, less the empty ones. */
export async function sampleColumns(local: LocalEngine, table: Table): Promise<string[][]> {
  const texts = table.columns.map(
    (column) => `substr(${local.dialect.asText(quoteName(column.name), column)}, 1, 200)`,
  );
  const oneIn = Math.ceil(table.rows / SAMPLE_ROWS) || 1;
  const rows = await local.query<{ cells: (string | null)[] }>(
    `SELECT [${texts.join(", ")}] AS cells FROM ${table.relation} WHERE hash(${ORDER}) % ${oneIn} = 0 ORDER BY ${ORDER}`,
  );
  return table.columns.map((_, at) => rows.flatMap(({ cells }) => cells[at] || []));
}

interface Counts {
  readonly filled: string;
  readonly distinct: string;
  readonly placeholders: string[] | null;
  /** Values that are not in the plain spelling of the guessed type. */
  readonly unusual: string;
  readonly padded: string;
}

function countsOf(column: Column, guess: ColumnType, exact: boolean, local: LocalEngine): string {
  const value = quoteName(column.name);
  const isPlaceholder = `strlen(${value}) <= ${LONGEST_PLACEHOLDER} AND ${local.dialect.matches(value, NO_VALUE)}`;
  const isTyped = guess === column.type;
  return `{filled: count(${value}), "distinct": ${exact ? `count(DISTINCT ${value})` : `approx_count_distinct(${value})`},
    placeholders: ${column.type === "text" ? `list(DISTINCT ${value}) FILTER (WHERE ${isPlaceholder})` : "NULL"},
    unusual: ${isTyped ? 0 : `count(${value}) - count(${plainValue(value, { type: guess, scale: PLAIN_SCALE })})`},
    padded: ${guess === "integer" && !isTyped ? countWhere(`prefix(${value}, '0') AND ${value} <> '0'`) : 0}}`;
}

/** Has the real readers try the columns' types, and turns back into text those that some value does not have. */
async function verified(
  local: LocalEngine,
  table: Table,
  profiles: readonly ColumnProfile[],
): Promise<ColumnProfile[]> {
  if (profiles.length === 0) return [];
  const bindings = profiles.map(({ name, type, placeholders }) => ({
    name,
    input: table.columns.find((column) => column.name === name),
    declaration: { name, from: name, type, nulls: [...placeholders] },
  }));
  const settled = await settleColumns(local, table, bindings);
  const failures = await countFailures(local, table, settled);
  return profiles.map((profile, at) => {
    const { count, example } = failures[at];
    const misfit = `${profile.name}: would be ${profile.type} but for ${plural(count, "value")}, such as ${quoted(example)}.`;
    const doubt = settled[at].doubt ?? (count > 0 ? misfit : undefined);
    return doubt ? { ...profile, type: "text", doubt } : profile;
  });
}

export async function profileColumns(
  local: LocalEngine,
  table: Table,
  samples: readonly string[][],
): Promise<ColumnProfile[]> {
  const { columns, rows } = table;
  if (columns.length === 0) return [];
  const guesses = columns.map(({ name, type }, at) => (type === "text" ? guessType(name, samples[at]) : type));
  const exact = rows * columns.length <= EXACT_CELLS;
  const list = columns.map((column, at) => `${countsOf(column, guesses[at], exact, local)} AS c${at}`);
  const [row] = await local.query<Record<string, Counts>>(`SELECT ${list.join(", ")} FROM ${table.relation}`);

  const profiles = columns.map(({ name }, at): ColumnProfile => {
    const { filled, distinct, placeholders, padded } = row[`c${at}`];
    return {
      name,
      type: Number(padded) > 0 ? "text" : guesses[at],
      empty: rows - Number(filled),
      distinct: Math.min(exact ? Number(distinct) : Number(Number(distinct).toPrecision(2)), Number(filled)),
      estimated: !exact,
      placeholders: (placeholders ?? []).sort().slice(0, 20),
      examples: [...new Set(samples[at])].slice(0, 3),
    };
  });
  const needsTrial = ({ type }: ColumnProfile, at: number): boolean =>
    type !== columns[at].type &&
    (Number(row[`c${at}`].unusual) > 0 || (columns[at].decimalComma === true && type !== "integer"));
  const tried = await verified(local, table, profiles.filter(needsTrial));
  return profiles.map((profile) => tried.find(({ name }) => name === profile.name) ?? profile);
}
