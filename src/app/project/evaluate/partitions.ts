import { duckdbDialect } from "../../../engines/duckdb/dialect.js";
import { findRoot, singletons } from "../../../matching/cluster/clusters.js";
import { reviewReasons } from "../../../matching/index.js";
import type { ResolvedRun } from "../resolved-run.js";
import { readIntegers } from "./read-integers.js";
import type { Partition } from "./truth.js";

const HIGH_THRESHOLDS = [0.9, 0.95, 0.99, 0.999];

/** A run keeps no pair that scores under `reviewAt`, so nothing lower can be estimated. */
export function thresholdsOf({ model }: ResolvedRun): number[] {
  const { reviewAt, mergeAt } = model.settings;
  const between = Number(((reviewAt + mergeAt) / 2).toFixed(3));
  const lower = [reviewAt, between].filter((threshold) => threshold < mergeAt);
  return [...new Set([...lower, mergeAt, ...HIGH_THRESHOLDS.filter((threshold) => threshold > mergeAt)])];
}

/**
 * The entities that a threshold would give. A higher one cuts the run's weaker fuzzy links, and a lower one adds the
 * review pairs that only their score held back. At the run's own threshold they are exactly the run's entities.
 */
export async function partitionAt(run: ResolvedRun, threshold: number): Promise<Partition> {
  const { mergeAt } = run.model.settings;
  const [lowScore] = reviewReasons(run.model);
  const kept = threshold > mergeAt ? `matched_by <> 'fuzzy' OR score >= ${threshold}` : "true";
  const edges = [
    `SELECT _left_record AS one, _right_record AS other FROM ${run.relation("review")}
     WHERE ${threshold < mergeAt} AND score >= ${threshold} AND reason = ${duckdbDialect.literal(lowScore)}`,
    `SELECT "left", "right" FROM ${run.relation("links")} WHERE ${kept}`,
  ];
  const [ones, others] = await readIntegers(await run.engine(), edges.join(" UNION ALL "), ["one", "other"]);
  const parents = singletons(run.records);
  for (let edge = 0; edge < ones.length; edge++)
    parents[findRoot(parents, ones[edge])] = findRoot(parents, others[edge]);
  return parents.map((_, record) => findRoot(parents, record));
}
