import { ORDER } from "../../../core/table.js";
import type { Model } from "../../../matching/index.js";
import type { Stored } from "../../engine.js";
import type { SparkEngine } from "../engine.js";
import { numbered, type Transform } from "./program.js";
import { type Records, recordLine } from "./records.js";

/** In a large block, a record looks this far ahead for records that are not of its own distinct source. */
const LOOK_AHEAD = 2000;

export interface Blocked {
  /** A relation of each record's `ORDER`, source `__index` and `__lot`. */
  readonly keyed: string;
  /** Each candidate pair once: `__left` and `__right`, the greater `ORDER`. */
  readonly pairs: Stored;
}

/** SQL for the records that `a`, at index `i` of the block `m`, is paired with. */
function partners({ blocking: { maxBlock, window }, settings: { distinct } }: Model): string {
  const most = (inLarge: number): string => `CASE WHEN size(m) <= ${maxBlock} THEN ${maxBlock} ELSE ${inLarge} END`;
  if (distinct.length === 0) return `slice(m, i + 2, ${most(window)})`;
  const mayPair = `c.__index <> a.__index OR a.__index NOT IN (${distinct.join(", ")})`;
  return `slice(filter(slice(m, i + 2, ${most(LOOK_AHEAD)}), c -> ${mayPair}), 1, ${most(window)})`;
}

/** Has the executors give each record its keys, and pairs the records that share one, by the model's `BlockingRules`. */
export async function findPairs(
  engine: SparkEngine,
  { lines }: Records,
  model: Model,
  transform: Transform,
): Promise<Blocked> {
  const facts = { [ORDER]: "BIGINT", __index: "INT", __place: "BIGINT", __identity: "BIGINT", __lot: "BIGINT" };
  const { relation: keyed } = await engine.store(
    `SELECT ${numbered(facts)}, CAST(slice(n, ${Object.keys(facts).length + 1}, size(n)) AS ARRAY<INT>) AS __keys
     FROM (${transform("keys", `SELECT ${recordLine(ORDER)} FROM ${lines}`, "BIGINT")})`,
  );
  const members = `SELECT *, count(*) OVER (PARTITION BY __key) AS __members
    FROM (SELECT explode(__keys) AS __key, __place, __identity, ${ORDER}, __index FROM ${keyed})`;
  const blocks = `SELECT sort_array(collect_list(struct(__place, __identity, ${ORDER}, __index))) AS m
    FROM (${members}) WHERE __members > 1 GROUP BY __key`;
  const pair = `struct(least(a.${ORDER}, b.${ORDER}) AS __left, greatest(a.${ORDER}, b.${ORDER}) AS __right)`;
  const pairs = await engine.store(
    `SELECT DISTINCT * FROM (SELECT inline(flatten(transform(m, (a, i) -> transform(${partners(model)}, b -> ${pair})))) FROM (${blocks}))`,
  );
  return { keyed, pairs };
}
