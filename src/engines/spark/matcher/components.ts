import type { Engine } from "../../engine.js";

/**
 * Labels each connected group of a relation of `__left` and `__right` with one of its vertices, by random contraction.
 * In a round, each vertex joins whichever of itself and its neighbours hashes lowest. That shrinks any graph by a
 * constant share on average, so even a long chain takes few rounds. The result has `__vertex` and `__group`.
 */
export async function connectedGroups(engine: Engine, edges: string, round: number = 0): Promise<string> {
  const near = `SELECT explode(array(__left, __right)) AS __vertex,
    CASE WHEN xxhash64(__left, ${round}) < xxhash64(__right, ${round}) THEN __left ELSE __right END AS __near FROM ${edges}`;
  const { relation: heads } = await engine.store(
    `SELECT __vertex, min_by(__near, xxhash64(__near, ${round})) AS __group FROM (${near}) GROUP BY __vertex`,
  );
  const between = await engine.store(
    `SELECT DISTINCT least(a.__group, b.__group) AS __left, greatest(a.__group, b.__group) AS __right
     FROM ${edges} AS e JOIN ${heads} AS a ON a.__vertex = e.__left JOIN ${heads} AS b ON b.__vertex = e.__right
     WHERE a.__group <> b.__group`,
  );
  if (between.rows === 0) return heads;
  const later = await connectedGroups(engine, between.relation, round + 1);
  return `(SELECT h.__vertex, coalesce(l.__group, h.__group) AS __group FROM ${heads} AS h LEFT JOIN ${later} AS l ON l.__vertex = h.__group)`;
}
