import { LocalEngine } from "../../src/engines/duckdb/engine.js";
import { pathLiteral } from "../../src/engines/duckdb/parquet.js";

/** Pairwise precision, recall and F1 of a CSV with `key` and `entity_id`, against one with `id` and `entity`. */
export async function pairwiseScores(
  found: string,
  truth: string,
): Promise<Record<"Precision" | "Recall" | "F1", string>> {
  const local = await LocalEngine.open();
  const read = (path: string): string => `read_csv(${pathLiteral(path)}, all_varchar = true)`;
  const { relation } = await local.store(
    `SELECT entity_id, entity FROM ${read(found)} JOIN ${read(truth)} ON key = id`,
  );
  const pairs = async (columns: string): Promise<number> => {
    const [row] = await local.query(
      `SELECT sum(n * (n - 1) / 2) AS pairs FROM (SELECT count(*) AS n FROM ${relation} GROUP BY ${columns})`,
    );
    return Number(row.pairs);
  };
  const [right, claimed, real] = [await pairs("entity_id, entity"), await pairs("entity_id"), await pairs("entity")];
  await local.close();
  return {
    Precision: (right / claimed).toFixed(4),
    Recall: (right / real).toFixed(4),
    F1: ((2 * right) / (claimed + real)).toFixed(4),
  };
}
