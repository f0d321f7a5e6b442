import { OnefoldError } from "../../../core/errors.js";
import { countWhere } from "../../../core/sql.js";
import { ORDER } from "../../../core/table.js";
import { HISTOGRAM_BINS, reviewReasons } from "../../../matching/index.js";
import { countAll } from "../../engine.js";
import { type Matched, type Matcher, type MatcherJob, type Resolved, type ResolveJob, VERDICT } from "../../matcher.js";
import type { SparkEngine } from "../engine.js";
import { OUTPUT } from "../executor/protocol.js";
import { numbered } from "./program.js";
import { scoreRecords } from "./score-records.js";

type Layout = Record<string, string>;

// The numbers of each kind of line that the executors give, in order.
const ENDS = { __left: "BIGINT", __right: "BIGINT" };
const REVIEW = { ...ENDS, __score: "DOUBLE", __value: "DOUBLE", __code: "INT" };
const LINK = { ...ENDS, __matched_by: "INT", __score: "DOUBLE" };
const MATCH = { [ORDER]: "BIGINT", __best: "BIGINT", __score: "DOUBLE", __runner_up_score: "DOUBLE" };

function verdictLayout({ ballots }: ResolveJob): Layout {
  const integers = (names: string[]): Layout => Object.fromEntries(names.map((name) => [name, "BIGINT"]));
  const { cluster, source, size, seat, founder, matchedBy, score, place, rivals } = VERDICT;
  return {
    ...integers([ORDER, cluster, source, size, seat, founder, matchedBy]),
    [score]: "DOUBLE",
    ...integers(ballots.flatMap((_, at) => [place(at), rivals(at)])),
  };
}

async function resolveOnCluster(engine: SparkEngine, job: ResolveJob): Promise<Resolved> {
  const scored = await scoreRecords(engine, job, job.decisions, job.ballots);
  const { model, placeholders } = scored;
  const verdict = verdictLayout(job);
  const slots = Object.keys(verdict).map((_, at) => `get(n, ${1 + at}) AS __n${at}`);
  const { relation } = await engine.store(
    `SELECT CAST(n[0] AS INT) AS __kind, ${slots.join(", ")} FROM (${scored.transform("cluster", scored.groups)})`,
  );
  const linesOf = (kind: number, layout: Layout): string => {
    const list = Object.entries(layout).map(([name, type], at) => `CAST(__n${at} AS ${type}) AS ${name}`);
    return `(SELECT ${list.join(", ")} FROM ${relation} WHERE __kind = ${kind})`;
  };
  const [{ records, links, reviewPairs }, bins] = await Promise.all([
    countAll(engine, relation, {
      records: countWhere(`__kind = ${OUTPUT.verdict}`),
      links: countWhere(`__kind = ${OUTPUT.link}`),
      reviewPairs: countWhere(`__kind = ${OUTPUT.review}`),
    }),
    engine.query(scored.histogram),
  ]);
  if (records !== job.values.rows) {
    throw new OnefoldError("internal", `the executors gave back ${records} of ${job.values.rows} records.`);
  }

  const histogram = new Array<number>(HISTOGRAM_BINS).fill(0);
  for (const { bin, pairs } of bins) histogram[Number(bin)] = Number(pairs);
  const reasons = reviewReasons(model).map(engine.dialect.literal).join(", ");
  return {
    model,
    placeholders,
    verdicts: `(SELECT *, ${ORDER} AS ${VERDICT.position} FROM ${linesOf(OUTPUT.verdict, verdict)})`,
    // A cluster's links are a tree, which has one fewer of them than records.
    clusters: records - links,
    review: `(SELECT *, array(${reasons})[__code] AS __reason FROM ${linesOf(OUTPUT.review, REVIEW)})`,
    reviewPairs,
    links: linesOf(OUTPUT.link, LINK),
    histogram,
    comparedPairs: histogram.reduce((sum, count) => sum + count),
  };
}

async function matchOnCluster(engine: SparkEngine, job: MatcherJob): Promise<Matched> {
  const settings = { ...job.settings, distinct: [0, 1] };
  const { model, placeholders, transform, groups } = await scoreRecords(engine, { ...job, settings });
  const { relation } = await engine.store(`SELECT ${numbered(MATCH)} FROM (${transform("match", groups)})`);
  return { model, placeholders, matches: relation };
}

/** Trains on the client, and matches on the executors. */
export function sparkMatcher(engine: SparkEngine): Matcher {
  return { resolve: (job) => resolveOnCluster(engine, job), match: (job) => matchOnCluster(engine, job) };
}
