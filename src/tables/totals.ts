import { fromUnits, toUnits } from "../core/decimal.js";
import { quoteName } from "../core/sql.js";
import type { DecimalTotals } from "../core/summary.js";
import { ORDER, type Table } from "../core/table.js";
import type { Engine } from "../engines/engine.js";
import type { Rejects } from "./rejects.js";

/** A source's rows at each stage, each a subset of the one before. */
export interface Stages {
  readonly typed: Table;
  readonly kept: Table;
  /** Rejects from before `typed`. */
  readonly unreadable: readonly Rejects[];
  /** Rejects from after it. */
  readonly unkeyed: readonly Rejects[];
}

/** Accounts for the money as the ledger does for rows: each decimal column's exact sum, by what became of its rows. */
export async function decimalTotals(
  engine: Engine,
  stages: Stages,
): Promise<Record<string, DecimalTotals> | undefined> {
  const { typed, kept, unreadable, unkeyed } = stages;
  const columns = typed.columns.filter(({ type }) => type === "decimal");
  if (columns.length === 0) return undefined;

  const sumsWhere = async (condition: string): Promise<bigint[]> => {
    const list = columns.map(({ name }, at) => `CAST(sum(${quoteName(name)}) AS STRING) AS c${at}`);
    const [row] = await engine.query(`SELECT ${list.join(", ")} FROM ${typed.relation} AS t WHERE ${condition}`);
    return columns.map(({ scale = 0 }, at) => toUnits(String(row[`c${at}`] ?? 0), scale));
  };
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
    const text = (units: bigint): string => fromUnits(units, scale);
    return [
      name,
      {
        read: text(all[at] + early),
        filtered: text(all[at] - keptUnits - late),
        rejected: text(early + late),
        kept: text(keptUnits),
      },
    ];
  });
  return Object.fromEntries(entries);
}
