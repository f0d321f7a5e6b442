import { ORDER } from "../../../core/table.js";
import type { PairDecision } from "../../../matching/index.js";
import type { Ballot, Learned, MatcherJob } from "../../matcher.js";
import type { SparkEngine } from "../engine.js";
import { INPUT, OUTPUT } from "../executor/protocol.js";
import { findPairs } from "./blocking.js";
import { connectedGroups } from "./components.js";
import { numbered, type Transform, transformWith } from "./program.js";
import { grouped, type Records, recordLine, storeRecords } from "./records.js";
import { FEW_PAIRS, SAMPLE_RECORDS } from "./sizes.js";
import { trainOnPairs, trainOnSample } from "./training.js";

export interface Scored extends Learned {
  readonly transform: Transform;
  /** A query for the lines of every record and every pair that is worth keeping, by connected group. */
  readonly groups: string;
  /** A query for each `bin` of scores and its `pairs`. */
  readonly histogram: string;
}

/** Each record that has candidates travels once, ahead of them. */
function candidateLines({ lines }: Records, pairs: string): string {
  return grouped(
    `SELECT ${recordLine(ORDER)} FROM ${lines} WHERE ${ORDER} IN (SELECT __left FROM ${pairs})`,
    `SELECT ${recordLine("__left")} FROM ${pairs} JOIN ${lines} ON ${ORDER} = __right`,
  );
}

async function groupsOf(engine: SparkEngine, edges: string, count: number): Promise<string> {
  if (count <= FEW_PAIRS) {
    return `(SELECT DISTINCT explode(array(__left, __right)) AS __vertex, -1 AS __group FROM ${edges})`;
  }
  return (await engine.store(`SELECT * FROM ${await connectedGroups(engine, edges)}`)).relation;
}

/** What resolving and matching share: training, blocking, scoring, and finding the connected groups. */
export async function scoreRecords(
  engine: SparkEngine,
  job: MatcherJob,
  decisions: readonly PairDecision[] = [],
  ballots: readonly Ballot[] = [],
): Promise<Scored> {
  const records = await storeRecords(engine, job, ballots);
  const training = { engine, job, records, decisions };
  const voting = ballots.map(({ column, normalized }) => (normalized ? null : column.name));
  const brief = { sources: job.sources, decisions, ballots: voting };
  let { model, placeholders } = await trainOnSample(training);
  let transform = await transformWith(engine, { ...brief, model });
  const blocked = await findPairs(engine, records, model, transform);
  if (records.table.rows > SAMPLE_RECORDS && job.settings.scoring === "learned") {
    model = await trainOnPairs(training, model, blocked);
    transform = await transformWith(engine, { ...brief, model });
  }

  const scores = await engine.store(
    `SELECT ${numbered({ __kind: "INT", __left: "BIGINT", __right: "BIGINT", __weight: "DOUBLE" })}
     FROM (${transform("score", candidateLines(records, blocked.pairs.relation))})`,
  );
  const pairs = `(SELECT * FROM ${scores.relation} WHERE __kind = ${OUTPUT.pair})`;
  const decided = decisions.flatMap(({ left, right, same }) => (same ? [`(${left}, ${right})`] : []));
  const edges = `(SELECT __left, __right FROM ${pairs}${decided.length > 0 ? ` UNION ALL VALUES ${decided.join(", ")}` : ""})`;
  const labels = await groupsOf(engine, edges, scores.rows + decided.length);
  return {
    model,
    placeholders,
    transform,
    groups: grouped(
      `SELECT ${recordLine(`coalesce(__group, ${ORDER})`)} FROM ${records.voters} LEFT JOIN ${labels} ON __vertex = ${ORDER}`,
      `SELECT __group, ${INPUT.pair}, __left, __right, CAST(__weight AS STRING) FROM ${pairs} JOIN ${labels} ON __vertex = __left`,
    ),
    histogram: `SELECT __left AS bin, sum(__right) AS pairs FROM ${scores.relation} WHERE __kind = ${OUTPUT.histogram} GROUP BY 1`,
  };
}
