import { RECORD_KEY, RECORD_SOURCE } from "../../../core/table.js";
import type { Engine } from "../../../engines/engine.js";
import { VERDICT } from "../../../engines/matcher.js";
import { RECORD_NAME } from "../read-inputs.js";
import type { PastTables } from "./read-past.js";

const { cluster, founder, size } = VERDICT;

export interface Ids {
  /** A relation with a row for each cluster: `VERDICT.cluster`, `entity_id` and `__born`, the run that issued it. */
  readonly relation: string;
  /**
   * Queries for this run's `change`, `entity_id` and `previous_id`, in an order in which they can be replayed.
   * `entities` is a relation of each cluster's present `fingerprint`.
   */
  changes(entities: string): string[];
}

export interface IdRequest {
  readonly step: string;
  readonly run: number;
  /** A relation of every record's name and verdict. */
  readonly named: string;
}

const hashedId = (text: string): string => `'e_' || substr(md5(${text}), 1, 20)`;

function change(kind: string, entity: string, previous: string = "CAST(NULL AS STRING)"): string {
  return `SELECT '${kind}' AS change, ${entity} AS entity_id, ${previous} AS previous_id`;
}

function foundersId(engine: Engine, step: string): string {
  return hashedId(`concat(${engine.dialect.literal(`${step}:`)}, ${RECORD_SOURCE}, ':', ${RECORD_KEY})`);
}

export async function firstIds(engine: Engine, { step, run, named }: IdRequest): Promise<Ids> {
  const { relation } = await engine.store(
    `SELECT ${cluster}, ${foundersId(engine, step)} AS entity_id FROM ${named} WHERE ${founder} = 1`,
  );
  return {
    relation: `(SELECT *, CAST(${run} AS BIGINT) AS __born FROM ${relation})`,
    changes: () => [`${change("created", "entity_id")} FROM ${relation}`],
  };
}

/**
 * Judges the claims on the ids of entities that gained or lost records. The cluster with most of an entity's records
 * `inherits` its id. A cluster's `foremost` claim is the oldest id that it inherits, or else its largest share of one.
 */
function contestedClaims(claims: string): string {
  const inherits = "row_number() OVER (PARTITION BY entity_id ORDER BY shared DESC, smallest) = 1";
  const precedence =
    "CASE WHEN inherits THEN 0 ELSE 1 END, CASE WHEN inherits THEN 0 ELSE shared END DESC, born, entity_id";
  return `SELECT ${cluster}, entity_id, born, inherits, row_number() OVER (PARTITION BY ${cluster} ORDER BY ${precedence}) = 1 AS foremost
    FROM (SELECT *, ${inherits} AS inherits FROM ${claims} WHERE NOT intact)`;
}

/** Hands the last run's ids on to the clusters that hold their records, and issues new ones to the rest. */
export async function followIds(engine: Engine, { step, run, named }: IdRequest, past: PastTables): Promise<Ids> {
  const shares = `SELECT ${cluster}, p.entity_id, count(*) AS shared, max(${size}) AS records, min(${RECORD_NAME}) AS smallest
    FROM ${named} AS n JOIN ${past.members} AS p ON p.source = ${RECORD_SOURCE} AND p.key = ${RECORD_KEY} GROUP BY 1, 2`;
  const { relation: claims } = await engine.store(
    `SELECT s.*, e.born, e.fingerprint, s.shared = s.records AND s.shared = e.record_count AS intact
     FROM (${shares}) AS s JOIN ${past.entities} AS e ON e.entity_id = s.entity_id`,
  );
  const { relation: contested } = await engine.store(contestedClaims(claims));
  const kept = `(SELECT ${cluster}, entity_id, born FROM ${claims} WHERE intact
    UNION ALL SELECT ${cluster}, entity_id, born FROM ${contested} WHERE inherits AND foremost)`;

  // The history grows with every id that is issued, so its length never salts the same id twice.
  const rehashed = hashedId(`f.entity_id || ':${past.history.rows}'`);
  const { relation: issued } = await engine.store(
    `SELECT f.${cluster}, CASE WHEN h.entity_id IS NULL THEN f.entity_id ELSE ${rehashed} END AS entity_id, c.entity_id AS parent
     FROM (SELECT ${cluster}, ${foundersId(engine, step)} AS entity_id FROM ${named} AS n
           WHERE ${founder} = 1 AND NOT EXISTS (SELECT 1 FROM ${kept} AS k WHERE k.${cluster} = n.${cluster})) AS f
     LEFT JOIN ${past.history.relation} AS h ON h.entity_id = f.entity_id AND h.change IN ('created', 'split')
     LEFT JOIN ${contested} AS c ON c.${cluster} = f.${cluster} AND c.foremost`,
  );
  return {
    relation: `(SELECT ${cluster}, entity_id, born AS __born FROM ${kept} UNION ALL SELECT ${cluster}, entity_id, ${run} FROM ${issued})`,
    changes: (entities) => [
      `${change("created", "entity_id")} FROM ${issued} WHERE parent IS NULL`,
      `${change("split", "entity_id", "parent")} FROM ${issued} WHERE parent IS NOT NULL`,
      `${change("merged", "w.entity_id", "l.entity_id")} FROM ${contested} AS l
       JOIN ${contested} AS w ON w.${cluster} = l.${cluster} AND w.foremost WHERE l.inherits AND NOT l.foremost`,
      `${change("updated", "entity_id")} FROM ${contested} WHERE inherits AND foremost
       UNION ALL ${change("updated", "c.entity_id")} FROM ${claims} AS c
       JOIN ${entities} AS e ON e.${cluster} = c.${cluster} WHERE c.intact AND c.fingerprint <> e.fingerprint`,
      `${change("retired", "entity_id")} FROM ${past.entities} AS e
       WHERE NOT EXISTS (SELECT 1 FROM ${claims} AS c WHERE c.entity_id = e.entity_id)`,
    ],
  };
}
