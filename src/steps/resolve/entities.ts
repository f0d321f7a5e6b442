import { nameList, quoteName } from "../../core/sql.js";
import { type Column, ORDER, RECORD_KEY, RECORD_SOURCE, type Table } from "../../core/table.js";
import type { Engine, Stored } from "../../engines/engine.js";
import { type Resolved, VERDICT } from "../../engines/matcher.js";
import { MATCHED_BY } from "../../matching/index.js";
import { POSITION } from "../../store/resolve-files.js";
import { scoreValue } from "../records/settings.js";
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

export const textColumns = (...names: string[]): Column[] => names.map((name) => ({ name, type: "text" }));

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
    columns: [...textColumns("entity_id"), ...values, { name: "record_count", type: "integer" }],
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

/** What became of each record, in order. */
export function storeOutcomes({ engine, resolved, ids }: Entities): Promise<Stored> {
  return engine.store(
    `SELECT ${ORDER} AS __same_order, entity_id, ${position}, ${matchedBy}, ${score}
     FROM ${resolved.verdicts} AS v JOIN ${ids.relation} AS i USING (${cluster}) ORDER BY 1`,
  );
}

/** The `own` columns of each record beside its outcome, which `list` selects from. No row is copied. */
function withOutcomes(
  { dialect }: Engine,
  records: Table,
  own: string,
  outcomes: Stored,
  list: string,
): Omit<Table, "columns"> {
  const left = `(SELECT ${own}, ${ORDER} FROM ${records.relation})`;
  const zipped = records.sorted && outcomes.sorted ? dialect.sideBySide?.(left, outcomes.relation) : undefined;
  const both = zipped ?? `${left} AS r JOIN ${outcomes.relation} AS o ON ${ORDER} = __same_order`;
  return {
    relation: `(SELECT ${list}, entity_id, CAST(${position} AS BIGINT) AS ${POSITION}, ${ORDER} FROM ${both})`,
    rows: records.rows,
    lineage: [...records.lineage, { name: POSITION, type: "integer" }],
    sorted: zipped !== undefined,
    keepWhole: true,
  };
}

export function membersTable({ engine, inputs }: Entities, outcomes: Stored): Table {
  const name = `${RECORD_SOURCE} AS source, ${RECORD_KEY} AS key`;
  const list = `source, key, ${matchedByName(matchedBy)} AS matched_by, CASE WHEN ${matchedBy} > 0 THEN ${scoreValue(score)} END AS score`;
  return {
    ...withOutcomes(engine, inputs.names, name, outcomes, list),
    columns: [...textColumns("source", "key", "entity_id", "matched_by"), { name: "score", type: "float" }],
  };
}

export function recordsTable({ engine, inputs: { table } }: Entities, outcomes: Stored): Table {
  const lineage = table.lineage.filter(({ name }) => name !== POSITION);
  const own = nameList([...table.columns, ...lineage]);
  return {
    ...withOutcomes(engine, { ...table, lineage }, own, outcomes, own),
    columns: [...textColumns("entity_id"), ...table.columns],
  };
}
