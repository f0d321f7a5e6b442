import { ORDER } from "../../core/table.js";
import { explainPair } from "../../matching/index.js";
import { decisionsAround, recordsDecidedSince } from "../../store/decision-queries.js";
import { decisionRevision } from "../../store/decisions.js";
import { DecisionGraph } from "./decision-graph.js";
import { groupBy, isAmong, type Member, membersOf, withValues } from "./members.js";
import { pageOf } from "./paging.js";
import type { Paging } from "./project.js";
import { findMembers } from "./references.js";
import type { ResolvedRun } from "./resolved-run.js";
import type { ReviewPage, ReviewSide, SourceRecord } from "./results.js";

const OTHERS_SHOWN = 5;

interface QueuedPair {
  /** Its place in the review table. */
  readonly place: number;
  readonly left: string;
  readonly right: string;
  readonly leftEntity: string;
  readonly rightEntity: string;
  readonly score: number;
  readonly reason: string;
}

function queuedWhere(run: ResolvedRun, condition: string): Promise<QueuedPair[]> {
  return run.query<QueuedPair>(
    `SELECT CAST(${ORDER} AS DOUBLE) AS place, "left", "right", _left_entity AS "leftEntity", _right_entity AS "rightEntity",
       round(CAST(score AS DOUBLE), 6) AS score, reason
     FROM ${run.relation("review")} WHERE ${condition} ORDER BY ${ORDER}`,
  );
}

interface Memo {
  readonly entityOf: Map<string, string>;
  readonly pairsOf: Map<string, QueuedPair[]>;
  last?: { readonly revision: number; readonly places: readonly number[] };
}

/** What has been looked up for earlier pages, so that each new decision costs a query only for its own records. */
const newMemo = (): Memo => ({ entityOf: new Map(), pairsOf: new Map() });

async function findAnswered(run: ResolvedRun): Promise<number[]> {
  const { store, step, resolution } = run;
  const decided = recordsDecidedSince(store, step, resolution.revision);
  if (decided.length === 0) return [];
  const decisions = decisionsAround(store, step, decided);
  const { entityOf, pairsOf } = run.remember(newMemo);

  const newNames = decisions.flatMap(({ records }) => records).filter((name) => !entityOf.has(name));
  if (newNames.length > 0) {
    const members = await findMembers(run, newNames);
    // A record that has left the data still carries a chain, as an entity of its own.
    const entities = newNames.map((name, at) => members[at]?.entityId ?? name);
    const pairs = groupBy(await queuedWhere(run, isAmong("_left_entity", entities)), ({ leftEntity }) => leftEntity);
    for (const [at, entity] of entities.entries()) {
      entityOf.set(newNames[at], entity);
      pairsOf.set(entity, pairs.get(entity) ?? []);
    }
  }

  const verdicts = decisions.map(({ kind, records }) => ({
    kind,
    records: records.map((name) => entityOf.get(name) as string),
  }));
  const isSettled = new DecisionGraph(verdicts).settled();
  return [...new Set(verdicts.flatMap(({ records }) => records))]
    .flatMap((entity) => pairsOf.get(entity) ?? [])
    .filter(({ leftEntity, rightEntity }) => isSettled(leftEntity, rightEntity))
    .map(({ place }) => place)
    .sort((one, other) => one - other);
}

/** The places, rising, of the queue's pairs whose two entities a decision has joined or parted since the run. */
export async function answeredPlaces(run: ResolvedRun): Promise<readonly number[]> {
  const memo = run.remember(newMemo);
  const revision = decisionRevision(run.store);
  if (memo.last?.revision === revision) return memo.last.places;
  const places = await findAnswered(run);
  memo.last = { revision, places };
  return places;
}

/** The place in the table of the pair that has `rank` open pairs before it. */
function placeOfRank(rank: number, answered: readonly number[]): number {
  return answered.reduce((place, skipped) => (skipped <= place ? place + 1 : place), rank);
}

/** Each pair's two sides, in turn. */
async function sidesOf(run: ResolvedRun, pairs: readonly QueuedPair[]): Promise<ReviewSide[]> {
  const subjects = pairs.flatMap(({ left, right, leftEntity, rightEntity }) => [
    { name: left, entityId: leftEntity },
    { name: right, entityId: rightEntity },
  ]);
  const all = await membersOf(
    run,
    subjects.map(({ entityId }) => entityId),
  );
  const entities = groupBy(all, ({ entityId }) => entityId);
  const sides = subjects.map(({ name, entityId }) => {
    const members = entities.get(entityId) as Member[];
    const others = members.filter((member) => member.name !== name).slice(0, OTHERS_SHOWN);
    return { recordCount: members.length, shown: [...members.filter((member) => member.name === name), ...others] };
  });
  const records = await withValues(
    run,
    sides.flatMap(({ shown }) => shown),
  );
  return sides.map(({ recordCount, shown }) => {
    const [record, ...others]: SourceRecord[] = records.splice(0, shown.length);
    return { record, recordCount, others };
  });
}

export async function reviewPage(run: ResolvedRun, paging: Paging): Promise<ReviewPage> {
  const { offset, limit } = pageOf(paging);
  const answered = await answeredPlaces(run);
  const [start, end] = [offset, offset + limit].map((rank) => placeOfRank(rank, answered));
  const skipped = answered.filter((place) => place >= start && place < end);
  const about = {
    step: run.step,
    run: run.run,
    total: run.reviewPairs - answered.length,
    answered: answered.length,
    offset,
  };
  if (limit === 0) return { ...about, pairs: [] };
  const queued = await queuedWhere(
    run,
    `${ORDER} >= ${start} AND ${ORDER} < ${end} AND NOT (${isAmong(ORDER, skipped)})`,
  );
  const sides = await sidesOf(run, queued);
  const pairs = queued.map(({ score, reason }, at) => {
    const [left, right] = sides.slice(2 * at, 2 * at + 2);
    return { left, right, score, reason, explanation: explainPair(run.model, left.record.values, right.record.values) };
  });
  return { ...about, pairs };
}
