import { nameList, quoteName } from "../../core/sql.js";
import { ORDER } from "../../core/table.js";
import { countAll, type Dialect, type Engine } from "../../engines/engine.js";
import type { RightIndex } from "./right-index.js";
import { keyOf, type Side, type Sides, writtenKeyOf } from "./sides.js";

/**
 * Each distinct left key as it is written. The rule then runs once for each of them and not once for each row,
 * and the large join compares the left column as it stands.
 */
export interface LeftIndex {
  /**
   * Has the left key's columns; `__rows`; `__first`, the order of its first row; `__key`; `__head`, as in the
   * right index; and `__matched`.
   */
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

/** SQL for the left and right keys to compare: as integers where the left is one, which is far quicker than text. */
function comparable({ left, rules }: Sides, dialect: Dialect): [left: string, right: string] {
  const [[column], [rule]] = [left.key, rules];
  if (rules.length > 1 || column.type !== "integer" || !rule.readInteger) return [keyOf(left, rules, dialect), "__key"];
  const integer = "TRY_CAST(__key AS BIGINT)";
  return [rule.readInteger(quoteName(column.name)), `CASE WHEN CAST(${integer} AS STRING) = __key THEN ${integer} END`];
}

export async function indexLeft(engine: Engine, sides: Sides, right: RightIndex): Promise<LeftIndex> {
  const { dialect } = engine;
  const { left } = sides;
  const [leftKey, rightKey] = comparable(sides, dialect);
  const list = nameList(left.key);
  const distinct = `SELECT ${list}, count(*) AS __rows, min(${ORDER}) AS __first FROM ${left.table.relation} GROUP BY ${list}`;
  const stored = await engine.store(
    `SELECT k.*, r.__head FROM (SELECT *, ${leftKey} AS __compared FROM (${distinct})) AS k
     LEFT JOIN (SELECT ${rightKey} AS __compared, __head FROM ${right.relation} WHERE __head = __right) AS r ON k.__compared = r.__compared`,
  );
  const relation = `(SELECT *, CAST(__compared AS STRING) AS __key, __head IS NOT NULL AS __matched FROM ${stored.relation})`;
  const counts = await countAll(engine, relation, {
    matched: "sum(__rows) FILTER (WHERE __matched)",
    matchedKeys: "count(DISTINCT __head)",
    leftOnlyKeys: "count(DISTINCT __compared) FILTER (WHERE NOT __matched)",
    unreadable: `sum(CASE WHEN __compared IS NOT NULL THEN 0 WHEN ${writtenKeyOf(left, dialect)} IS NOT NULL THEN __rows END)`,
  });
  return { ...counts, relation, rows: stored.rows };
}
