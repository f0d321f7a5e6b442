import { blockingKeys, clusterPairs, matchPairs, scorePairs } from "../../../matching/index.js";
import { seatRecords } from "../../records/seating.js";
import { spellingOf, tally, type Votes } from "../../records/tally.js";
import type { Parcel } from "./parcel.js";
import { type Brief, OUTPUT, type PhaseName } from "./protocol.js";

type Phase = (parcel: Parcel, brief: Brief) => number[][] | Promise<number[][]>;

/** For each record: its `ORDER`, source index, place in a large block, identity and lot, and then its keys. */
const keys: Phase = ({ batch, orders }, { model }) => {
  const { starts, keys, order, lots } = blockingKeys(model, batch);
  const { sources, identities } = batch as Required<typeof batch>;
  return orders.map((own, at) => [
    ...[own, sources[at], order[at], identities[at], lots[at]],
    ...keys.subarray(starts[at], starts[at + 1]),
  ]);
};

/** A group is one record and then its candidates. */
const score: Phase = ({ batch, orders, groups }, { model }) => {
  const [lefts, rights]: number[][] = [[], []];
  for (let record = 0, head = 0; record < batch.count; record++) {
    if (orders[record] === groups[record]) head = record;
    else {
      lefts.push(head);
      rights.push(record);
    }
  }
  const pairs = { left: Uint32Array.from(lefts), right: Uint32Array.from(rights) };
  const { left, right, weight, histogram } = scorePairs(model, batch, pairs);
  return [
    ...Array.from(weight, (own, pair) => [OUTPUT.pair, orders[left[pair]], orders[right[pair]], own]),
    ...histogram.map((count, bin) => [OUTPUT.histogram, bin, count]),
  ];
};

const cluster: Phase = async ({ batch, names, orders, votes, pairs, indexOf }, brief) => {
  const decisions = brief.decisions.flatMap((decision) => {
    const [left, right] = [indexOf.get(decision.left), indexOf.get(decision.right)];
    return left === undefined || right === undefined ? [] : [{ ...decision, left, right }];
  });
  const result = await clusterPairs(brief.model, batch, pairs, { decisions });
  const { matchedBy, score, codes, review, links } = result;
  const sourceNames = brief.sources.map(({ name }) => name);
  const seating = seatRecords(result.cluster, names, sourceNames);

  let brought = 0;
  const votesOn = (column: string | null): Votes => {
    if (column !== null) return { codes: codes[column], spelling: spellingOf(batch.columns[column]) };
    const at = 2 * brought++;
    return {
      codes: Int32Array.from(votes, (own) => Number(own[at])),
      spelling: (record) => Number(votes[record][at + 1]),
    };
  };
  const tallies = brief.ballots.map((column) => tally(votesOn(column), seating));
  const counts = [names.sources, seating.size, seating.seat, seating.founder, matchedBy, score];
  const byRecord = [...counts, ...tallies.flatMap(({ place, rivals }) => [place, rivals])];
  const pairLines = (
    kind: number,
    { left, right }: typeof links | typeof review,
    ...more: ArrayLike<number>[]
  ): number[][] =>
    Array.from(left, (own, at) => [kind, orders[own], orders[right[at]], ...more.map((column) => column[at])]);
  return [
    ...orders.map((own, at) => [
      OUTPUT.verdict,
      own,
      orders[seating.cluster[at]],
      ...byRecord.map((column) => column[at]),
    ]),
    ...pairLines(OUTPUT.review, review, review.score, review.value, review.reason),
    ...pairLines(OUTPUT.link, links, links.kind, links.score),
  ];
};

/** For each left record: its `ORDER`, its best match's or -1, the score, and the runner-up's or -1. */
const match: Phase = ({ batch, names, orders, pairs }, { model }) => {
  const { best, score, runnerUp, runnerUpScore } = matchPairs(model, batch, pairs);
  return orders.flatMap((own, at) =>
    names.sources[at] === 0
      ? [[own, orders[best[at]] ?? -1, score[at], runnerUp[at] < 0 ? -1 : runnerUpScore[at]]]
      : [],
  );
};

export const PHASES: Record<PhaseName, Phase> = { keys, score, cluster, match };
