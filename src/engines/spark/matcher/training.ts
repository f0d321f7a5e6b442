import { ORDER } from "../../../core/table.js";
import { type Model, type PairDecision, retrainModel, trainingLots, trainModel } from "../../../matching/index.js";
import type { Learned, MatcherJob } from "../../matcher.js";
import { positionOf, positionsOf } from "../../records/names.js";
import type { SparkEngine } from "../engine.js";
import type { Blocked } from "./blocking.js";
import { fetchRecords, type Records } from "./records.js";
import { SAMPLE_RECORDS } from "./sizes.js";

export interface Training {
  readonly engine: SparkEngine;
  readonly job: MatcherJob;
  readonly records: Records;
  /** By the records' `ORDER`. */
  readonly decisions: readonly PairDecision[];
}

/** A model that is fit for blocking. Where the sample is all the records, it is the local engine's to the last bit. */
export async function trainOnSample({ engine, job, records, decisions }: Training): Promise<Learned> {
  const total = records.table.rows;
  const { batch, names } = await fetchRecords(
    engine,
    job,
    records,
    `pmod(${records.hash}, ${total || 1}) < ${SAMPLE_RECORDS}`,
  );
  const labels = batch.count === total ? positionsOf(names, decisions) : [];
  return trainModel(batch, job.settings, { total, decisions: labels, signal: job.signal });
}

/** Gives the model the weights that training on all the records would, from the pairs that it would draw. */
export async function trainOnPairs(training: Training, model: Model, { keyed, pairs }: Blocked): Promise<Model> {
  const { engine, job, records, decisions } = training;
  const sizes = await engine.query<{ source: number; size: string }>(
    `SELECT __index AS source, count(*) AS size FROM ${keyed} GROUP BY 1`,
  );
  const sourceSizes = new Array<number>(1 + Math.max(...sizes.map(({ source }) => source))).fill(0);
  for (const { source, size } of sizes) sourceSizes[source] = Number(size);
  const population = { sourceSizes, candidates: pairs.rows };
  const lots = trainingLots(population);
  const drawn = (lot: number): string => `(SELECT ${ORDER} FROM ${keyed} WHERE __lot < ${Math.ceil(lot)})`;

  const sample = await engine.store(
    `SELECT * FROM ${pairs.relation} WHERE __left IN ${drawn(lots.paired)} OR __right IN ${drawn(lots.paired)}`,
  );
  const decided = decisions.flatMap(({ left, right }) => [left, right]);
  const wanted = [
    `SELECT explode(array(__left, __right)) FROM ${sample.relation}`,
    drawn(lots.random),
    ...(decided.length > 0 ? [`SELECT explode(array(${decided.join(", ")}))`] : []),
  ];
  const [{ batch, names }, ends] = await Promise.all([
    fetchRecords(engine, job, records, `${ORDER} IN (${wanted.join(" UNION ALL ")})`),
    engine.query<Record<string, string>>(`SELECT * FROM ${sample.relation}`),
  ]);
  const [left, right] = ["__left", "__right"].map((end) =>
    Uint32Array.from(ends, (pair) => positionOf(names, Number(pair[end]))),
  );
  return retrainModel(model, batch, { left, right }, { population, decisions: positionsOf(names, decisions) });
}
