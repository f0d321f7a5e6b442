import { OnefoldError } from "../../core/errors.js";
import type { JoinSpec } from "../../core/pipeline/step-schema.js";
import { countWhere } from "../../core/sql.js";
import { ORDER } from "../../core/table.js";
import { listed, plural, quoted } from "../../core/words.js";
import { countAll, type Engine } from "../../engines/engine.js";
import { lineageList, placeOfRow, type Rejects, rejectWhere } from "../../tables/rejects.js";
import { keyNames, keyOf, ruleName, type Sides, writtenKeyOf } from "./sides.js";

/** The right rows that take part in a join. */
export interface RightIndex {
  /**
   * Has `__right`, the row's order; `__key`, null if empty; `__written`; and `__head`, which is the `__right`
   * of the row that stands for all rows of its key.
   */
  readonly relation: string;
  readonly rows: number;
  readonly keys: number;
  /** Some key has several rows here. */
  readonly repeats: boolean;
  /** Rows that `duplicates: first` or `last` left out. */
  readonly leftOut: number;
  readonly rejects: readonly Rejects[];
}

const UNREADABLE = "__key IS NULL AND __written IS NOT NULL";

async function repeatedKeyError(engine: Engine, { right }: Sides, keyed: string): Promise<OnefoldError> {
  const repeated = `(SELECT __key, min(__right) AS __first FROM ${keyed} WHERE __key IS NOT NULL GROUP BY __key HAVING count(*) > 1)`;
  const { keys } = await countAll(engine, repeated, { keys: "count(*)" });
  const rows = await engine.query(
    `SELECT * FROM (
       SELECT __first, __written, ${lineageList(right.table, engine.dialect)}, row_number() OVER (PARTITION BY __first ORDER BY __right) AS __rank
       FROM (SELECT * FROM ${repeated} ORDER BY __first LIMIT 5) AS k JOIN ${keyed} AS i USING (__key)
       JOIN ${right.table.relation} AS r ON r.${ORDER} = i.__right
     ) WHERE __rank <= 3 ORDER BY __first, __rank`,
  );
  const lines = [...new Set(rows.map((row) => row.__first))].map((first) => {
    const spellings = rows
      .filter((row) => row.__first === first)
      .map((row) => `${quoted(row.__written)} (${placeOfRow(row)})`);
    return `\n  ${listed(spellings)}`;
  });
  return new OnefoldError(
    "data",
    `${plural(keys, "key repeats", "keys repeat")} in ${right.name}.${keyNames(right)}, which would multiply rows:${lines.join("")}\n` +
      "Set duplicates to first or last to keep one row of each, or to all to keep every match.",
  );
}

/** Reads each right key once, sets aside those that the rule cannot read, and applies `duplicates`. */
export async function indexRight(engine: Engine, spec: JoinSpec, sides: Sides): Promise<RightIndex> {
  const { dialect } = engine;
  const { right, rules } = sides;
  const [key, written] = [keyOf(right, rules, dialect), writtenKeyOf(right, dialect)];
  const stored = await engine.store(
    `SELECT ${ORDER} AS __right, ${key} AS __key, ${written} AS __written FROM ${right.table.relation}`,
  );
  const { keyed, keys, unreadable } = await countAll(engine, stored.relation, {
    keyed: "count(__key)",
    keys: "count(DISTINCT __key)",
    unreadable: countWhere(UNREADABLE),
  });

  const rejects: Rejects[] = [];
  if (unreadable > 0) {
    const reason = `${dialect.literal(`${ruleName(spec)} cannot read the ${keyNames(right)} "`)} || ${written} || '"'`;
    rejects.push(await rejectWhere(engine, right.table, `${key} IS NULL AND ${written} IS NOT NULL`, reason));
  }
  const readable = unreadable > 0 ? `(SELECT * FROM ${stored.relation} WHERE NOT (${UNREADABLE}))` : stored.relation;
  const index = { rows: stored.rows - unreadable, keys, leftOut: 0, rejects };
  if (keyed === keys) return { ...index, repeats: false, relation: `(SELECT *, __right AS __head FROM ${readable})` };

  // A semi or anti join only asks whether a key is there, so a repeat cannot multiply its rows.
  const onlyAsks = spec.how === "semi" || spec.how === "anti";
  if (!spec.duplicates && !onlyAsks) throw await repeatedKeyError(engine, sides, readable);
  const head = `${spec.duplicates === "last" ? "max" : "min"}(__right) OVER (PARTITION BY __key)`;
  const repeats = onlyAsks || spec.duplicates === "all";
  const { relation, rows } = await engine.store(
    `SELECT * FROM (SELECT *, CASE WHEN __key IS NULL THEN __right ELSE ${head} END AS __head FROM ${readable})
     ${repeats ? "" : "WHERE __head = __right"}`,
  );
  return { ...index, repeats, relation, rows, leftOut: index.rows - rows };
}
