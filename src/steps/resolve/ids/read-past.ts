import { existsSync } from "node:fs";
import { OnefoldError } from "../../../core/errors.js";
import type { ResolveSpec } from "../../../core/pipeline/step-schema.js";
import { nameList } from "../../../core/sql.js";
import { type Column, ORDER, RECORD_KEY, RECORD_SOURCE, type Table } from "../../../core/table.js";
import { parquetRelation } from "../../../engines/duckdb/parquet.js";
import { countAll } from "../../../engines/engine.js";
import { idPaths } from "../../../store/kept-ids.js";
import type { RunContext } from "../../../tables/context.js";
import { emptyTable } from "../../../tables/rejects.js";
import { CHANGE_COLUMNS, ENTITY_COLUMNS, texts } from "../columns.js";
import type { Inputs } from "../read-inputs.js";
import { keyedSources, type Past } from "./find-past.js";

const MEMBER_COLUMNS = texts("source", "key", "entity_id");

/** The last run's ids, in the run's engine. */
export interface PastTables {
  /** A relation of `source`, under its present name, `key` and `entity_id`. */
  readonly members: string;
  /** A relation of `ENTITY_COLUMNS`. */
  readonly entities: string;
  readonly history: Table;
}

function keptRows(
  path: string,
  rows: number,
  columns: readonly Column[],
  order: string,
  context: RunContext,
): Promise<Table> {
  if (rows === 0) return Promise.resolve(emptyTable(columns, context.engine.dialect));
  if (!existsSync(path))
    throw new OnefoldError("io", `${path} is missing, and it held entity ids. Restore it from a backup.`);
  const relation = `(SELECT ${nameList(columns)}, ${order} AS ${ORDER} FROM ${parquetRelation(path)})`;
  return context.engine.fromLocal({ relation, rows, columns, lineage: [], sorted: true });
}

export async function readPast(past: Past, context: RunContext): Promise<PastTables> {
  const paths = idPaths(past.folder, past.step);
  const [members, entities, history] = await Promise.all([
    keptRows(paths.members, past.records, MEMBER_COLUMNS, "file_row_number", context),
    keptRows(paths.entities, past.entities, ENTITY_COLUMNS, "file_row_number", context),
    keptRows(paths.history, past.changes, CHANGE_COLUMNS, "sequence", context),
  ]);
  const { literal } = context.engine.dialect;
  const cases = [...past.renames].map(([old, name]) => `WHEN ${literal(old)} THEN ${literal(name)}`);
  const source = cases.length > 0 ? `CASE source ${cases.join(" ")} ELSE source END` : "source";
  return {
    members: `(SELECT ${source} AS source, key, entity_id FROM ${members.relation})`,
    entities: entities.relation,
    history,
  };
}

/** A new key gives a source's records new names. Where most are then strangers, their ids would go without a word. */
export async function refuseNewKeys(
  { past, members }: { past: Past; members: string },
  spec: ResolveSpec,
  inputs: Inputs,
  { engine, plan }: RunContext,
): Promise<void> {
  const describe = (key: readonly string[]): string => (key.length > 0 ? `the key ${key.join(", ")}` : "no key");
  for (const { name, key } of keyedSources(inputs, plan)) {
    const before = past.sources.find((source) => (past.renames.get(source.name) ?? source.name) === name);
    if (!before || describe(before.key) === describe(key) || spec.removed?.includes(name)) continue;
    const sameName = `n.${RECORD_SOURCE} = p.source AND n.${RECORD_KEY} = p.key`;
    const { known, found } = await countAll(
      engine,
      `${members} AS p LEFT JOIN ${inputs.names.relation} AS n ON ${sameName} WHERE p.source = ${engine.dialect.literal(name)}`,
      { known: "count(*)", found: `count(n.${RECORD_KEY})` },
    );
    if (2 * found >= known) continue;
    throw new OnefoldError(
      "usage",
      `${name} had ${describe(before.key)} and now has ${describe(key)}, so its records cannot be followed and would lose their ids and decisions.\n` +
        `Put the key back, or add "removed: [${name}]" under resolve to take them as new records.`,
    );
  }
}
