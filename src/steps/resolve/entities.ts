import { nameList, quoteName } from "../../core/sql.js";
import { ORDER, RECORD_KEY, RECORD_SOURCE, type Table } from "../../core/table.js";
import type { Engine } from "../../engines/engine.js";
import { type Resolved, VERDICT } from "../../engines/matcher.js";
import { MATCHED_BY } from "../../matching/index.js";
import { POSITION } from "../../store/resolve-files.js";
import { scoreValue } from "../records/settings.js";
import { integers, SCORE, texts } from "./columns.js";
import type { Survivor } from "./golden/plan-golden.js";
import { goldenColumn, type Survived } from "./golden/survive.js";
import type { Ids } from "./ids/assign-ids.js";
import type { Inputs } from "./read-inputs.js";

const { cluster, matchedBy, position, score, size } = VERDICT;

/** What a resolve step's tables are made from. */
export interface Entities {
  readonly engine: Engine;
  readonly inputs: Inputs;
  readonly resolved: Resolved;
  /** A relation of every record's name and verdict. */
  readonly named: string;
  /** A relation of every record's values and verdict. */
  readonly members: string;
  readonly survivors: readonly Survivor[];
  readonly survived: Survived;
  readonly ids: Ids;
}

/** The name of a code from `MATCHED_BY`; null for a record that is alone. */
export function matchedByName(code: string): string {
  return `CASE ${code} ${MATCHED_BY.flatMap((name, at) => (name ? [`WHEN ${at} THEN '${name}'`] : [])).join(" ")} END`;
}

/** Entities come in the order of their first records, and their `ORDER` is their cluster. */
export async function goldenTable(step: string, { engine, survivors, survived, ids }: Entities): Promise<Table> {
  const values = survivors.map(goldenColumn);
  const stored = await engine.store(
    `SELECT i.entity_id, i.__born, ${nameList(values, "g")}, CAST(g.${size} AS BIGINT) AS record_count, CAST(g.${cluster} AS BIGINT) AS ${ORDER}
     FROM ${survived.values} AS g JOIN ${ids.relation} AS i ON i.${cluster} = g.${cluster} ORDER BY ${ORDER}`,
  );
  return {
    ...stored,
    relation: `(SELECT *, ${engine.dialect.literal(step)} AS ${RECORD_SOURCE}, entity_id AS ${RECORD_KEY} FROM ${stored.relation})`,
    columns: [...texts("entity_id"), ...values, ...integers("record_count")],
    lineage: [],
    records: { sources: [step], key: ["entity_id"] },
    keepWhole: true,
  };
}

/** A relation of each entity's `VERDICT.cluster` and what the next run needs to know of it. */
export function entityFacts({ engine, survivors }: Entities, golden: Table): string {
  // In order of name, so that reordering the inputs updates nothing.
  const values = survivors.map(({ column }) => quoteName(column.name)).sort();
  return `(SELECT ${ORDER} AS ${cluster}, entity_id, __born AS born, record_count, ${engine.dialect.fingerprint(values)} AS fingerprint
    FROM ${golden.relation})`;
}

export async function membersTable({ engine, named, ids }: Entities): Promise<Table> {
  const stored = await engine.store(
    `SELECT ${RECORD_SOURCE} AS source, ${RECORD_KEY} AS key, entity_id, ${matchedBy}, ${score}, ${position}, ${ORDER}
     FROM ${named} AS n JOIN ${ids.relation} AS i USING (${cluster}) ORDER BY ${ORDER}`,
  );
  const relation = `(SELECT source, key, entity_id, ${matchedByName(matchedBy)} AS matched_by,
    CASE WHEN ${matchedBy} > 0 THEN ${scoreValue(score)} END AS score, CAST(${position} AS BIGINT) AS ${POSITION}, ${ORDER}
    FROM ${stored.relation})`;
  const columns = [...texts("source", "key", "entity_id", "matched_by"), SCORE];
  return { ...stored, relation, columns, lineage: integers(POSITION), keepWhole: true };
}

export async function recordsTable({ engine, inputs: { table } }: Entities, members: Table): Promise<Table> {
  const lineage = table.lineage.filter(({ name }) => name !== POSITION);
  const values = `(SELECT ${nameList([...table.columns, ...lineage])}, ${ORDER} FROM ${table.relation})`;
  const ids = `(SELECT entity_id, ${POSITION}, ${ORDER} AS __same_order FROM ${members.relation})`;
  const zipped = table.sorted && members.sorted ? await engine.storeSideBySide?.(values, ids) : undefined;
  const joined = {
    relation: `(SELECT * FROM ${values} AS v JOIN ${ids} AS m ON ${ORDER} = __same_order)`,
    sorted: false,
  };
  return {
    ...(zipped ?? joined),
    rows: table.rows,
    columns: [...texts("entity_id"), ...table.columns],
    lineage: [...lineage, ...members.lineage],
    keepWhole: true,
  };
}
