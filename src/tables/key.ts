import { OnefoldError } from "../core/errors.js";
import type { PlanNode } from "../core/graph.js";
import { toList } from "../core/pipeline/table-keys.js";
import { countWhere, nameList, quoteName, wholeRow } from "../core/sql.js";
import {
  type Column,
  ORDER,
  RECORD_KEY,
  RECORD_SOURCE,
  requireColumn,
  requireOrderable,
  type Table,
} from "../core/table.js";
import { plural, quoted } from "../core/words.js";
import { countAll, type Dialect, type Engine } from "../engines/engine.js";
import { repeatCount } from "./distinct.js";
import { type Filtered, keepWhere } from "./filter.js";
import { keyText } from "./key-text.js";
import { lineageList, placeOfRow, type Rejects, rejectWhere, SAMPLE_ROWS } from "./rejects.js";

export interface Keyed extends Filtered {
  readonly rejects: readonly Rejects[];
}

/** True where the column has no value. Text from JSON or a database can be empty, or all spaces, without being null. */
export function isBlank({ name, type }: Column): string {
  const value = quoteName(name);
  // The comparison spares nearly every value the trimming.
  return type === "text"
    ? `coalesce(CASE WHEN ${value} < '!' THEN trim(${value}) ELSE ${value} END, '') = ''`
    : `${value} IS NULL`;
}

function recordKey(key: readonly Column[], dialect: Dialect): string {
  const parts = key.map((column) => keyText(quoteName(column.name), column, dialect));
  return parts.length === 1 ? parts[0] : dialect.jsonArray(parts);
}

async function repeatedKeyError(
  engine: Engine,
  table: Table,
  key: readonly Column[],
  repeats: number,
): Promise<OnefoldError> {
  const text = recordKey(key, engine.dialect);
  const repeated = `SELECT ${text} AS repeated, min(${ORDER}) AS __first FROM ${table.relation} GROUP BY 1 HAVING count(*) > 1 ORDER BY 2 LIMIT 3`;
  const samples = await engine.query(
    `SELECT ${text} AS value, ${lineageList(table, engine.dialect)} FROM ${table.relation}
     WHERE ${text} IN (SELECT repeated FROM (${repeated})) ORDER BY value, ${ORDER} LIMIT ${SAMPLE_ROWS + 1}`,
  );
  const examples = samples.map((row) => `\n  ${placeOfRow(row)}: ${quoted(row.value)}`).join("");
  return new OnefoldError(
    "data",
    `the key ${key.map(({ name }) => name).join(", ")} repeats in ${plural(repeats, "row")}:${examples}\n` +
      "Choose a key that is unique, or set duplicates to first, last or { latest: COLUMN }.",
  );
}

function keeperFirst(table: Table, node: PlanNode): string | undefined {
  const { duplicates } = node.spec;
  if (typeof duplicates !== "object") return duplicates && `${ORDER} ${duplicates === "first" ? "ASC" : "DESC"}`;
  const latest = requireOrderable(requireColumn(table, duplicates.latest, node.name), "duplicates.latest");
  return `${quoteName(latest.name)} DESC NULLS LAST, ${ORDER} DESC`;
}

/** Applies `key` and `duplicates`, and names the table's records after it. */
export async function applyKey(engine: Engine, input: Table, node: PlanNode): Promise<Keyed> {
  const key = toList(node.spec.key).map((name) => requireColumn(input, name, node.name));
  if (key.length === 0) {
    if (node.spec.duplicates) throw new OnefoldError("usage", "duplicates needs key, to tell which rows repeat.");
    return { table: input, filtered: 0, rejects: [] };
  }
  const { dialect } = engine;
  const keeper = keeperFirst(input, node);
  const blank = key.map(isBlank).join(" OR ");
  const countsOf = async (table: Table): Promise<Record<"blank" | "repeats", number>> =>
    countAll(engine, table.relation, { blank: countWhere(blank), repeats: await repeatCount(engine, table, key) });
  let counts = await countsOf(input);

  let table = input;
  const rejects: Rejects[] = [];
  if (counts.blank > 0) {
    const reason = dialect.literal(`the key ${key.map(({ name }) => name).join(" or ")} is empty`);
    rejects.push(await rejectWhere(engine, table, blank, reason));
    table = await keepWhere(engine, table, `NOT (${blank})`);
    counts = await countsOf(table);
  }
  const { repeats } = counts;
  if (repeats > 0) {
    if (!keeper) throw await repeatedKeyError(engine, table, key, repeats);
    const ranked = `(SELECT *, row_number() OVER (PARTITION BY ${nameList(key)} ORDER BY ${keeper}) AS __rank FROM ${table.relation})`;
    table = await keepWhere(engine, { ...table, relation: ranked, sorted: false }, "__rank = 1");
  }

  const names = `${dialect.literal(node.name)} AS ${RECORD_SOURCE}, ${recordKey(key, dialect)} AS ${RECORD_KEY}`;
  const others = wholeRow({ ...table, records: undefined });
  const records = { sources: [node.name], key: key.map(({ name }) => name) };
  return {
    table: { ...table, relation: `(SELECT ${others}, ${names} FROM ${table.relation})`, records },
    filtered: repeats,
    rejects,
  };
}
