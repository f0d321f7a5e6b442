import { nameList, quoteName } from "../../core/sql.js";
import { ORDER } from "../../core/table.js";
import { countAll, type Engine } from "../../engines/engine.js";
import type { RightIndex } from "./right-index.js";
import { keyOf, type Side, type Sides, writtenKeyOf } from "./sides.js";

/**
 * Each distinct left key as it is written. The rule then runs once for each of them and not once for each row,
 * and the large join compares the left column as it stands.
 */
export interface LeftIndex {
  /** Has the left key's columns; `__rows`; `__first`, the order of its first row; `__key`; and `__matched`. */
  readonly relation: string;
  readonly rows: number;
  readonly matched: number;
  readonly matchedKeys: number;
  readonly leftOnlyKeys: number;
  /** Rows whose key is not empty, and which the rule cannot read. */
  readonly unreadable: number;
}

/** SQL that is true where two relations hold the same left key, as written. Empty keys are the same too. */
export function sameWrittenKey({ key }: Side, one: string, other: string): string {
  return key
    .map(({ name }) => `${one}.${quoteName(name)} IS NOT DISTINCT FROM ${other}.${quoteName(name)}`)
    .join(" AND ");
}

export async function indexLeft(engine: Engine, { left, rules }: Sides, right: RightIndex): Promise<LeftIndex> {
  const { dialect } = engine;
  const list = nameList(left.key);
  const distinct = `SELECT ${list}, count(*) AS __rows, min(${ORDER}) AS __first FROM ${left.table.relation} GROUP BY ${list}`;
  const stored = await engine.store(
    `SELECT k.*, r.__key IS NOT NULL AS __matched
     FROM (SELECT *, ${keyOf(left, rules, dialect)} AS __key FROM (${distinct})) AS k
     LEFT JOIN (SELECT __key FROM ${right.relation} WHERE __rank = 1) AS r ON k.__key = r.__key`,
  );
  const counts = await countAll(engine, stored.relation, {
    matched: "sum(__rows) FILTER (WHERE __matched)",
    matchedKeys: "count(DISTINCT __key) FILTER (WHERE __matched)",
    leftOnlyKeys: "count(DISTINCT __key) FILTER (WHERE NOT __matched)",
    unreadable: `sum(__rows) FILTER (WHERE __key IS NULL AND ${writtenKeyOf(left, dialect)} IS NOT NULL)`,
  });
  return { ...counts, relation: stored.relation, rows: stored.rows };
}
