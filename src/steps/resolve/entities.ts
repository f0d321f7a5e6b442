import { nameList, quoteName } from "../../core/sql.js";
import { type Column, ORDER, RECORD_KEY, RECORD_SOURCE, type Table } from "../../core/table.js";
import type { Engine } from "../../engines/engine.js";
import { type Resolved, VERDICT } from "../../engines/matcher.js";
import { MATCHED_BY } from "../../matching/index.js";
import { POSITION } from "../../store/resolve-files.js";
import { scoreValue } from "../records/settings.js";
import type { Survivor } from "./golden/plan-golden.js";
import { goldenColumn, type Survived, withVerdicts } from "./golden/survive.js";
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
  readonly survivors: readonly Survivor[];
  readonly survived: Survived;
  readonly ids: Ids;
}

export const textColumns = (...names: string[]): Column[] => names.map((name) => ({ name, type: "text" }));

const POSITION_COLUMN: Column = { name: POSITION, type: "integer" };

/** The name of a code from `MATCHED_BY`; null for a record that is alone. */
export function matchedByName(code: string): string {
  return `CASE ${code} ${MATCHED_BY.flatMap((name, at) => (name ? [`WHEN ${at} THEN '${name}'`] : [])).join(" ")} END`;
}

/** Entities come in the order of their first records, and their `ORDER` is their cluster. */
export async function goldenTable(step: string, { engine, survivors, survived, ids }: Entities): Promise<Table> {
  const values = survivors.map(goldenColumn);
  const stored = await engine.store(
    `SELECT i.entity_id, ${nameList(values, "g")}, CAST(g.${size} AS BIGINT) AS record_count, CAST(g.${cluster} AS BIGINT) AS ${ORDER}
     FROM ${survived.values} AS g JOIN ${ids.relation} AS i ON i.${cluster} = g.${cluster} ORDER BY ${ORDER}`,
  );
  return {
    ...stored,
    relation: `(SELECT *, ${engine.dialect.literal(step)} AS ${RECORD_SOURCE}, entity_id AS ${RECORD_KEY} FROM ${stored.relation})`,
    columns: [...textColumns("entity_id"), ...values, { name: "record_count", type: "integer" }],
    lineage: [],
    records: { sources: [step], key: ["entity_id"] },
    keepWhole: true,
  };
}

/** A relation of each entity's `VERDICT.cluster` and what the next run needs to know of it. */
export function entityFacts({ engine, survivors, ids }: Entities, golden: Table): string {
  // In order of name, so that reordering the inputs updates nothing.
  const values = survivors.map(({ column }) => `g.${quoteName(column.name)}`).sort();
  return `(SELECT i.${cluster}, i.entity_id, i.__born AS born, g.record_count, ${engine.dialect.fingerprint(values)} AS fingerprint, g.${ORDER}
    FROM ${golden.relation} AS g JOIN ${ids.relation} AS i ON i.${cluster} = g.${ORDER})`;
}

/** Every record in order with its entity. It is not stored, since whatever reads it does so once. */
function byRecord({ ids, inputs }: Entities, relation: string, list: string): Omit<Table, "columns" | "lineage"> {
  return {
    relation: `(SELECT ${list}, entity_id, CAST(${position} AS BIGINT) AS ${POSITION}, ${ORDER} FROM ${relation} AS r JOIN ${ids.relation} AS i USING (${cluster}))`,
    rows: inputs.table.rows,
    sorted: false,
    keepWhole: true,
  };
}

export function membersTable(entities: Entities): Table {
  const list = `${RECORD_SOURCE} AS source, ${RECORD_KEY} AS key, ${matchedByName(matchedBy)} AS matched_by,
    CASE WHEN ${matchedBy} > 0 THEN ${scoreValue(score)} END AS score`;
  return {
    ...byRecord(entities, entities.named, list),
    columns: [...textColumns("source", "key", "entity_id", "matched_by"), { name: "score", type: "float" }],
    lineage: [POSITION_COLUMN],
  };
}

export function recordsTable(entities: Entities): Table {
  const { relation, columns, lineage } = entities.inputs.table;
  const own = lineage.filter(({ name }) => name !== POSITION);
  return {
    ...byRecord(entities, withVerdicts(relation, entities.resolved.verdicts), nameList([...columns, ...own])),
    columns: [...textColumns("entity_id"), ...columns],
    lineage: [...own, POSITION_COLUMN],
  };
}
