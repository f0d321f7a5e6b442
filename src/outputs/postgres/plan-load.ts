import type pg from "pg";
import { OnefoldError } from "../../core/errors.js";
import { toList } from "../../core/pipeline/table-keys.js";
import { countWhere, inOrder, nameList, quoteName } from "../../core/sql.js";
import { type Column, type ColumnType, foldName, requireColumn, type Table } from "../../core/table.js";
import { plural, quoted, suggest } from "../../core/words.js";
import type { LocalEngine } from "../../engines/duckdb/engine.js";
import { countAll } from "../../engines/engine.js";
import { dayCondition } from "../../engines/postgres/day-condition.js";
import { findTable, postgresName, tableSql } from "../../engines/postgres/find-table.js";
import type { Session } from "../../engines/postgres/session.js";
import type { RunContext } from "../../tables/context.js";
import { onBusinessDay } from "../../tables/filter.js";
import type { OutputJob } from "../destination.js";
import { type Fit, fitColumn, plainValue } from "./fit-column.js";
import type { Load } from "./load.js";

/** A plain `numeric`, so that a later run's longer fractions fit too. */
const CREATED_TYPES: Record<ColumnType, string> = {
  text: "text",
  integer: "bigint",
  decimal: "numeric",
  float: "double precision",
  boolean: "boolean",
  date: "date",
  timestamp: "timestamp",
  timestamptz: "timestamptz",
  json: "jsonb",
};

/** Something that no row may be. `fault` words it, given how many rows are and one's value in `column`. */
interface Refusal {
  readonly column: Column;
  readonly when: string;
  fault(rows: string, example: string): string;
}

export interface PlannedLoad {
  readonly load: Load;
  /** The local query for the rows to send. */
  readonly rows: string;
}

function fieldFor({ name }: Column, fields: readonly pg.FieldDef[]): pg.FieldDef {
  const field =
    fields.find((each) => each.name === name) ?? fields.find((each) => foldName(each.name) === foldName(name));
  if (field) return field;
  const known = fields.map((each) => each.name);
  const remedy = "Add the column to the table, or drop it from the output.";
  throw new OnefoldError("data", `the table has no column ${name}. ${suggest(name, known, "columns")} ${remedy}`);
}

function lossRefusals(column: Column, { loss }: Fit): Refusal[] {
  if (!loss) return [];
  const fault = (rows: string, example: string): string =>
    `the table's column ${column.name} takes ${loss.takes}, so ${rows} would not arrive unchanged, such as ${example}. ` +
    "Widen the column, or convert the values in the pipeline.";
  return [{ column, when: loss.when, fault }];
}

function keyRefusals(key: readonly Column[]): Refusal[] {
  if (key.length === 0) return [];
  const names = key.map(({ name }) => name).join(", ");
  return [
    ...key.map((column) => ({
      column,
      when: `${quoteName(column.name)} IS NULL`,
      fault: (rows: string) => `upsert needs a key in every row, and ${column.name} is empty in ${rows}.`,
    })),
    {
      column: key[0],
      when: `count(*) OVER (PARTITION BY ${nameList(key)}) > 1`,
      fault: (rows, example) =>
        `upsert needs a unique key, and ${names} repeats in ${rows}, such as ${example}. Set key and duplicates on the step.`,
    },
  ];
}

/** A row of another day would be loaded again, and never replaced, by each rerun. */
function dayRefusal({ spec, table }: OutputJob, column: Column, date: string): Refusal {
  return {
    column,
    when: `NOT coalesce(${onBusinessDay(table, spec.from, column.name, date)}, false)`,
    fault: (rows, example) =>
      `replaceDay replaces ${date} only, and in ${rows} ${column.name} is not on that day, such as ${example}. Set day on the sources.`,
  };
}

async function refuseAny(local: LocalEngine, table: Table, refusals: readonly Refusal[]): Promise<void> {
  if (refusals.length === 0) return;
  const flagged = `(SELECT *, ${refusals.map(({ when }, at) => `${when} AS __refused_${at}`).join(", ")} FROM ${table.relation})`;
  const counts = await countAll(
    local,
    flagged,
    Object.fromEntries(refusals.map((_, at) => [at, countWhere(`__refused_${at}`)])),
  );
  const at = refusals.findIndex((_, each) => counts[each] > 0);
  if (at < 0) return;
  const { column, fault } = refusals[at];
  const text = local.dialect.asText(quoteName(column.name), column);
  const [{ value }] = await local.query(`SELECT min(${text}) AS value FROM ${flagged} WHERE __refused_${at}`);
  throw new OnefoldError("data", fault(plural(counts[at], "row"), value === null ? "an empty value" : quoted(value)));
}

async function dayToClear({ local, plan }: RunContext, name: string, typeId: number): Promise<string> {
  const condition = await dayCondition(local, name, typeId, plan.date as string);
  if (condition) return condition;
  throw new OnefoldError("usage", `replaceDay needs the table's column ${name} to be a date or timestamp.`);
}

/** Compares the output with its table, refuses what would not arrive unchanged, and describes the load. */
export async function planLoad(
  job: OutputJob,
  file: string,
  session: Session,
  context: RunContext,
): Promise<PlannedLoad> {
  const { spec, table } = job;
  const { columns } = table;
  const label = spec.postgres?.table as string;
  const outputColumn = (name: string): Column => requireColumn({ ...table, lineage: [] }, name, spec.from);
  const key = toList(spec.key).map(outputColumn);
  const day = spec.day === undefined ? undefined : outputColumn(spec.day);

  const found = await findTable(session, label);
  const existing = found && (await session.describe(`(SELECT (NULL::${found.rowType}).*)`));
  const fields = existing && columns.map((column) => fieldFor(column, existing));
  const fits = columns.map(
    (column, at): Fit => (fields ? fitColumn(column, fields[at]) : { value: plainValue(column) }),
  );
  await refuseAny(context.local, table, [
    ...columns.flatMap((column, at) => lossRefusals(column, fits[at])),
    ...keyRefusals(key),
    ...(day ? [dayRefusal(job, day, context.plan.date as string)] : []),
  ]);

  const nameOf = (column: Column): string => postgresName((fields?.[columns.indexOf(column)] ?? column).name);
  const load: Load = {
    label,
    table: found?.name ?? tableSql(label),
    columns: columns.map(nameOf),
    file,
    takesCopy: found?.takesCopy ?? true,
  };
  if (!found) load.create = columns.map((column) => `${nameOf(column)} ${CREATED_TYPES[column.type]}`);
  if (key.length > 0) load.key = key.map(nameOf);
  if ((spec.mode ?? "replace") === "replace" || (day && !fields)) load.clear = "true";
  else if (day && fields) load.clear = await dayToClear(context, nameOf(day), fields[columns.indexOf(day)].dataTypeID);
  return { load, rows: inOrder(table, fits.map(({ value }, at) => `${value} AS __sent_${at}`).join(", ")) };
}
