import { carried, quoteName } from "../../core/sql.js";
import {
  type Column,
  findColumn,
  ORDER,
  RECORD_KEY,
  RECORD_SOURCE,
  requireColumn,
  type Table,
  uniqueNames,
} from "../../core/table.js";
import type { Engine } from "../../engines/engine.js";
import type { MatchSettings } from "../../matching/index.js";
import type { Layer } from "../../tables/stack.js";
import { scoreValue } from "../records/settings.js";

/** In the stack of both sides, a row's `ORDER` in its own table. */
export const OWN_ORDER = "__own_order";

const RESULT_COLUMNS: readonly Column[] = [
  { name: "match_key", type: "text" },
  { name: "match_status", type: "text" },
  { name: "score", type: "float" },
  { name: "runner_up_score", type: "float" },
];

interface Matching {
  readonly left: Layer;
  readonly right: Layer;
  readonly take?: readonly string[];
  readonly both: Table;
  readonly matches: string;
  readonly settings: MatchSettings;
}

/** What names a right row: its key, its record name where keys come from several tables, or else its row number. */
function rightKey({ records, lineage }: Table): string {
  const number = `CAST(${findColumn(lineage, "_row") ? "r._row" : `r.${ORDER} + 1`} AS STRING)`;
  if (!records) return number;
  return `coalesce(${records.sources.length > 1 ? `r.${RECORD_SOURCE} || ':' || ` : ""}r.${RECORD_KEY}, ${number})`;
}

/** A column whose name is taken becomes `TABLE__NAME`, as in a join. */
function freeNames(columns: readonly Column[], table: string, taken: readonly Column[]): Column[] {
  const wanted = columns.map(({ name }) => (findColumn(taken, name) ? `${table.replace(".", "_")}__${name}` : name));
  const names = uniqueNames([...taken.map(({ name }) => name), ...wanted]).slice(taken.length);
  return columns.map((column, at) => ({ ...column, name: names[at] }));
}

/** Every left row in order, with its best match. */
export async function matchedRows(
  engine: Engine,
  { left, right, take, both, matches, settings }: Matching,
): Promise<Table> {
  const asked = [...new Set(take?.map((name) => requireColumn(right.table, name, right.name)) ?? right.table.columns)];
  const own = freeNames(left.table.columns, left.name, RESULT_COLUMNS);
  const taken = freeNames(asked, right.name, [...own, ...RESULT_COLUMNS]);

  const score = scoreValue("m.__score");
  const candidates = `SELECT m.${ORDER}, ${rightKey(right.table)} AS __key, ${score} AS __score,
      CASE WHEN ${score} >= ${settings.mergeAt} THEN 'matched' WHEN ${score} >= ${settings.reviewAt} THEN 'review' END AS __status,
      CASE WHEN m.__runner_up_score >= 0 THEN ${scoreValue("m.__runner_up_score")} END AS __second
      ${asked.map(({ name }, at) => `, r.${quoteName(name)} AS __taken_${at}`).join("")}
    FROM ${matches} AS m JOIN ${both.relation} AS b ON b.${ORDER} = m.__best JOIN ${right.table.relation} AS r ON r.${ORDER} = b.${OWN_ORDER}`;
  const list = [
    ...left.table.columns.map(({ name }, at) => `l.${quoteName(name)} AS ${quoteName(own[at].name)}`),
    "CASE WHEN c.__status IS NOT NULL THEN c.__key END AS match_key",
    "coalesce(c.__status, 'none') AS match_status",
    "c.__score AS score",
    "c.__second AS runner_up_score",
    ...taken.map(({ name }, at) => `CASE WHEN c.__status = 'matched' THEN c.__taken_${at} END AS ${quoteName(name)}`),
  ];
  const stored = await engine.store(
    `SELECT ${list.join(", ")}, ${carried(left.table, "l")}
     FROM ${left.table.relation} AS l LEFT JOIN (${candidates}) AS c ON c.${ORDER} = l.${ORDER} ORDER BY l.${ORDER}`,
  );
  const { lineage, records } = left.table;
  const key = records?.key.filter((name) => findColumn(own, name)) ?? [];
  return {
    ...stored,
    columns: [...own, ...RESULT_COLUMNS, ...taken],
    lineage,
    records: records && { ...records, key },
  };
}
