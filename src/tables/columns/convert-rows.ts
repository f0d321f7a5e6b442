import { carried, nameList, quoteName } from "../../core/sql.js";
import { type Column, ORDER, type Table } from "../../core/table.js";
import type { Dialect, Engine, Stored } from "../../engines/engine.js";
import { lineageList, type Rejects, rawValues } from "../rejects.js";
import type { Reading } from "./reading.js";

export interface Settled {
  readonly column: Column;
  /** SQL over the input: the column's value, or with `reading` the text that it is read from. */
  readonly sql: string;
  readonly reading?: Reading;
  /** Why no reading could be chosen. */
  readonly doubt?: string;
}

/** What people type, and programs write, where there is no value. */
export const NO_VALUE =
  "(?i)^(n/?a|n\\.a\\.|#n/a|null|\\(null\\)|\\\\n|none|nil|nan|nat|unknown|missing|tbd|0000-00-00.*|[-–—?.]+)$";

// The working columns go by position, so that no name in the data can clash with them.
const textAt = (position: number): string => `__text_${position}`;
const valueAt = (position: number): string => `__value_${position}`;
const hasFailed = (position: number): string => `(${textAt(position)} IS NOT NULL AND ${valueAt(position)} IS NULL)`;

/** A relation with each column's value, the text that it was read from, and what `passing` gives and names. */
function converted(from: string, columns: readonly Settled[], passing: { list: string; names: string }): string {
  const starts = columns.map(({ sql, reading }, at) => `${sql} AS ${reading ? textAt(at) : valueAt(at)}`);
  let relation = `(SELECT ${starts.join(", ")}, ${passing.list} FROM ${from})`;
  const depth = Math.max(...columns.map(({ reading }) => reading?.steps.length ?? 0));
  for (let level = 0; level < depth; level++) {
    const list = columns.map(({ reading }, at) => {
      const last = level === 0 ? textAt(at) : valueAt(at);
      return reading
        ? `${textAt(at)}, ${reading.steps[level]?.(last, textAt(at)) ?? last} AS ${valueAt(at)}`
        : valueAt(at);
    });
    relation = `(SELECT ${list.join(", ")}, ${passing.names} FROM ${relation})`;
  }
  return relation;
}

/** For each column, how many values cannot be read, and one of them. */
export async function countFailures(
  engine: Engine,
  input: Table,
  columns: readonly Settled[],
): Promise<{ count: number; example: string }[]> {
  const list = columns.map(({ reading }, at) => {
    const text = reading ? `CASE WHEN ${hasFailed(at)} THEN ${textAt(at)} END` : "CAST(NULL AS STRING)";
    return `count(${text}) AS count${at}, min(${text}) AS example${at}`;
  });
  const [row] = await engine.query(
    `SELECT ${list.join(", ")} FROM ${converted(input.relation, columns, { list: ORDER, names: ORDER })}`,
  );
  return columns.map((_, at) => ({ count: Number(row[`count${at}`]), example: String(row[`example${at}`]) }));
}

function reasonOf(columns: readonly Settled[], { literal, matches }: Dialect): string {
  const reasons = columns.flatMap(({ column, reading }, at) => {
    if (!reading) return [];
    const plainly = `is not ${reading.expected}`;
    const causes = [[NO_VALUE, `${plainly}. If it means no value, list it under nulls`], ...(reading.causes ?? [])];
    const cases = causes.map(([pattern, cause]) => `WHEN ${matches(textAt(at), pattern)} THEN ${literal(cause)}`);
    return `CASE WHEN ${hasFailed(at)} THEN ${literal(`${column.name} "`)} || substr(${textAt(at)}, 1, 80) || '" ' ||
      CASE ${cases.join(" ")} ELSE ${literal(plainly)} END END`;
  });
  return `concat_ws('; ', ${reasons.join(", ")})`;
}

/** Reads every row in one pass. The few that fail are read again, for their reasons. */
export async function convertRows(
  engine: Engine,
  input: Table,
  settled: readonly Settled[],
): Promise<Stored & { rejects: Rejects[] }> {
  const { dialect } = engine;
  const columns = settled.map(({ column }) => column);
  const values = columns.map(({ name }, at) => `${valueAt(at)} AS ${quoteName(name)}`);
  const failures = settled.flatMap(({ reading }, at) => (reading ? [`WHEN ${hasFailed(at)} THEN true`] : []));
  const stored = await engine.store(
    `SELECT ${values.join(", ")}, ${carried(input)}, CASE ${failures.join(" ")} ELSE false END AS __failed
     FROM ${converted(input.relation, settled, { list: carried(input), names: carried(input) })}`,
  );

  const decimals = columns.filter(({ type }) => type === "decimal");
  const sums = decimals.map(({ name }, at) => `, CAST(coalesce(sum(${quoteName(name)}), 0) AS STRING) AS sum${at}`);
  const [tally] = await engine.query(
    `SELECT count(*) AS failed${sums.join("")} FROM ${stored.relation} WHERE __failed`,
  );
  const failed = Number(tally.failed);
  const kept = {
    relation: `(SELECT ${nameList(columns)}, ${carried(input)} FROM ${stored.relation}${failed > 0 ? " WHERE NOT __failed" : ""})`,
    rows: stored.rows - failed,
    sorted: input.sorted && stored.sorted,
  };
  if (failed === 0) return { ...kept, rejects: [] };

  const failing = `(SELECT * FROM ${input.relation} WHERE ${ORDER} IN (SELECT ${ORDER} FROM ${stored.relation} WHERE __failed))`;
  const passing = {
    list: `${lineageList(input, dialect)}, ${rawValues(input, dialect)} AS __raw`,
    names: "_source, _file, _row, __raw",
  };
  const rejects = await engine.store(
    `SELECT _source, _file, _row, ${reasonOf(settled, dialect)} AS reason, __raw AS raw FROM ${converted(failing, settled, passing)}`,
  );
  const totals = Object.fromEntries(decimals.map(({ name }, at) => [name, String(tally[`sum${at}`])]));
  return { ...kept, rejects: [{ ...rejects, totals }] };
}
