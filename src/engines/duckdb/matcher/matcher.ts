import { ORDER } from "../../../core/table.js";
import { match, type RecordBatch, type RunOptions, resolve, reviewReasons } from "../../../matching/index.js";
import { type Matched, type Matcher, type MatcherJob, type Resolved, type ResolveJob, VERDICT } from "../../matcher.js";
import { type Names, positionsOf } from "../../records/names.js";
import { seatRecords } from "../../records/seating.js";
import { collectGarbage } from "../../workers/garbage.js";
import { openWorkerPool } from "../../workers/pool.js";
import type { LocalEngine } from "../engine.js";
import { holdBallots } from "./ballots.js";
import { readRecords } from "./read-records.js";
import { storeArrays } from "./store-arrays.js";

/** Reads the records while the threads start, and runs `work` on both. */
export async function withRecords<Result>(
  local: LocalEngine,
  job: MatcherJob,
  work: (batch: RecordBatch, options: RunOptions, names: Names) => Promise<Result>,
): Promise<{ batch: RecordBatch; names: Names; result: Result }> {
  const workers = openWorkerPool(job.threads, job.values.rows);
  try {
    const { batch, names } = await readRecords(local, job);
    return { batch, names, result: await work(batch, { workers, signal: job.signal }, names) };
  } finally {
    await workers.close();
  }
}

async function resolveLocally(local: LocalEngine, job: ResolveJob): Promise<Resolved> {
  const { batch, names, result } = await withRecords(local, job, (batch, options, names) => {
    const decisions = positionsOf(names, job.decisions);
    return resolve(batch, job.settings, { ...options, decisions, index: job.keep });
  });
  const { model, placeholders, histogram, comparedPairs, index, codes, links, review } = result;
  const sourceNames = job.sources.map(({ name }) => name);
  const seating = seatRecords(result.cluster, names, sourceNames);
  const [verdicts, doubts, tree] = await Promise.all([
    storeArrays(local, {
      [ORDER]: names.orders,
      [VERDICT.source]: names.sources,
      [VERDICT.cluster]: seating.cluster,
      [VERDICT.size]: seating.size,
      [VERDICT.seat]: seating.seat,
      [VERDICT.founder]: seating.founder,
      [VERDICT.matchedBy]: result.matchedBy,
      [VERDICT.score]: result.score,
      ...(await holdBallots(local, job, { batch, codes, seating })),
    }),
    storeArrays(local, {
      __left: review.left,
      __right: review.right,
      __score: review.score,
      __value: review.value,
      __code: review.reason,
    }),
    job.keep
      ? storeArrays(local, { __left: links.left, __right: links.right, __matched_by: links.kind, __score: links.score })
      : undefined,
  ]);
  const reasons = reviewReasons(model).map(local.dialect.literal).join(", ");
  return {
    verdicts: `(SELECT *, rowid AS ${VERDICT.position} FROM ${verdicts})`,
    clusters: seating.clusters,
    review: `(SELECT *, [${reasons}][__code + 1] AS __reason FROM ${doubts})`,
    reviewPairs: review.left.length,
    links: tree,
    model,
    placeholders,
    index,
    histogram,
    comparedPairs,
  };
}

async function matchLocally(local: LocalEngine, job: MatcherJob): Promise<Matched> {
  const { names, result } = await withRecords(local, job, (batch, options) => match(batch, job.settings, options));
  const { model, placeholders, best, score, runnerUp, runnerUpScore } = result;
  const matches = await storeArrays(local, {
    [ORDER]: names.orders.subarray(0, best.length),
    __best: BigInt64Array.from(best, (record) => (record < 0 ? -1n : names.orders[record])),
    __score: score,
    __runner_up_score: runnerUpScore.map((second, record) => (runnerUp[record] < 0 ? -1 : second)),
  });
  return { model, placeholders, matches };
}

/** Matches in this process, on worker threads. */
export function localMatcher(local: LocalEngine): Matcher {
  return {
    resolve: (job) => resolveLocally(local, job).finally(collectGarbage),
    match: (job) => matchLocally(local, job).finally(collectGarbage),
  };
}
