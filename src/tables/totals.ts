import { fromUnits, toUnits } from "../core/decimal.js";
import { messageOf } from "../core/errors.js";
import { quoteName } from "../core/sql.js";
import type { DecimalTotals } from "../core/summary.js";
import { type Column, ORDER, type Table } from "../core/table.js";
import type { Engine } from "../engines/engine.js";
import type { Rejects } from "./rejects.js";

/** A source's rows at each stage, each a subset of the one before. */
export interface Stages {
  readonly typed: Table;
  readonly kept: Table;
  /** Rejects from before `typed`. */
  readonly unreadable: readonly Rejects[];
  /** The sums of rows that were filtered out before `typed`. */
  readonly leftOut?: Readonly<Record<string, string>>;
  /** Rejects from after it. */
  readonly unkeyed: readonly Rejects[];
}

/** Three such parts hold a decimal's 38 digits, and the sum of any one of them cannot overflow. */
const PART_DIGITS = 13;
const PART_STARTS = [1, 1 + PART_DIGITS, 1 + 2 * PART_DIGITS];

async function sumInParts(engine: Engine, { name }: Column, from: string): Promise<bigint> {
  const value = quoteName(name);
  const digits = `lpad(translate(CAST(${value} AS STRING), '-.', ''), ${3 * PART_DIGITS}, '0')`;
  const sums = PART_STARTS.map((start) => {
    const part = `CAST(substr(${digits}, ${start}, ${PART_DIGITS}) AS DECIMAL(20, 0))`;
    return `CAST(sum(CASE WHEN ${value} < 0 THEN -${part} ELSE ${part} END) AS STRING) AS c${start}`;
  });
  const [row] = await engine.query<Record<string, string | null>>(`SELECT ${sums.join(", ")} FROM ${from}`);
  return PART_STARTS.reduce((sum, start) => sum * 10n ** BigInt(PART_DIGITS) + BigInt(row[`c${start}`] ?? 0), 0n);
}

/** The exact sum of each of these decimal columns, in its units. */
async function unitSums(engine: Engine, columns: readonly Column[], from: string): Promise<bigint[]> {
  const list = columns.map(({ name }, at) => `CAST(sum(${quoteName(name)}) AS STRING) AS c${at}`);
  try {
    const [row] = await engine.query(`SELECT ${list.join(", ")} FROM ${from}`);
    return columns.map(({ scale = 0 }, at) => toUnits(String(row[`c${at}`] ?? 0), scale));
  } catch (error) {
    // Long fractions leave a sum little room, and the ledger must not refuse values that the table holds.
    if (!/overflow|out.of.range/i.test(messageOf(error))) throw error;
    return Promise.all(columns.map((column) => sumInParts(engine, column, from)));
  }
}

const decimalsOf = ({ columns }: Table): Column[] => columns.filter(({ type }) => type === "decimal");

/** For each decimal column, the exact sum of the rows of `before` that `after` no longer has. */
export async function totalsLeftOut(engine: Engine, before: Table, after: Table): Promise<Record<string, string>> {
  const columns = decimalsOf(before);
  if (columns.length === 0 || before.rows === after.rows) return {};
  const sums = await unitSums(
    engine,
    columns,
    // For a plain NOT IN, Spark would send every kept row to every executor.
    `${before.relation} WHERE NOT coalesce(${ORDER} IN (SELECT ${ORDER} FROM ${after.relation}), false)`,
  );
  return Object.fromEntries(columns.map(({ name, scale = 0 }, at) => [name, fromUnits(sums[at], scale)]));
}

/** Accounts for the money as the ledger does for rows: each decimal column's exact sum, by what became of its rows. */
export async function decimalTotals(
  engine: Engine,
  stages: Stages,
): Promise<Record<string, DecimalTotals> | undefined> {
  const { typed, kept, unreadable, leftOut, unkeyed } = stages;
  const columns = decimalsOf(typed);
  if (columns.length === 0) return undefined;

  const sumsWhere = (condition: string): Promise<bigint[]> =>
    unitSums(engine, columns, `${typed.relation} AS t WHERE ${condition}`);
  const isAmong = (rejects: Rejects): string =>
    `EXISTS (SELECT 1 FROM ${rejects.relation} AS r WHERE r._row = t._row AND r._file IS NOT DISTINCT FROM t._file)`;
  const [all, survived, keyless] = await Promise.all([
    sumsWhere("true"),
    kept.rows === typed.rows ? undefined : sumsWhere(`${ORDER} IN (SELECT ${ORDER} FROM ${kept.relation})`),
    unkeyed.length === 0 ? undefined : sumsWhere(unkeyed.map(isAmong).join(" OR ")),
  ]);

  const entries = columns.map(({ name, scale = 0 }, at): [string, DecimalTotals] => {
    const early = unreadable.reduce((sum, { totals }) => sum + toUnits(totals?.[name] ?? "0", scale), 0n);
    const [keptUnits, late] = [(survived ?? all)[at], keyless?.[at] ?? 0n];
    const gone = toUnits(leftOut?.[name] ?? "0", scale);
    const text = (units: bigint): string => fromUnits(units, scale);
    return [
      name,
      {
        read: text(all[at] + early + gone),
        filtered: text(all[at] - keptUnits - late + gone),
        rejected: text(early + late),
        kept: text(keptUnits),
      },
    ];
  });
  return Object.fromEntries(entries);
}
