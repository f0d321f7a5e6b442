import { concatenate, sharedArray } from "../arrays.js";
import type { Model } from "../model/model.js";
import { compareRecords, type Records } from "../records/records.js";
import { defineTask, type Ranges, type Run, rangeOf, splitIntoRanges } from "../task.js";
import type { Clustering, Links, PairDecision, ReviewPairs, ScoredPairs } from "../types.js";
import { findRoot, plantForest, singletons } from "./clusters.js";
import { type ClusterInput, type Edges, GroupClusterer } from "./group-clusterer.js";
import { weighRivals } from "./rivalry.js";

/** Edges by connected group. Each group is known by one of its records. */
interface Groups {
  /** Group `g` has the edges `order[starts[g]..starts[g + 1])`. */
  readonly order: Uint32Array;
  readonly starts: Uint32Array;
  /** How many records each has. */
  readonly sizes: Uint32Array;
}

function connect({ left, right }: Edges, count: number): Groups {
  const parents = singletons(count);
  const sizes = sharedArray(Uint32Array, count).fill(1);
  for (let edge = 0; edge < left.length; edge++) {
    const a = findRoot(parents, left[edge]);
    const b = findRoot(parents, right[edge]);
    if (a === b) continue;
    const root = sizes[a] >= sizes[b] ? a : b;
    parents[a + b - root] = root;
    sizes[root] = sizes[a] + sizes[b];
  }
  const starts = sharedArray(Uint32Array, count + 2);
  for (let edge = 0; edge < left.length; edge++) starts[findRoot(parents, left[edge]) + 2]++;
  for (let group = 2; group < starts.length; group++) starts[group] += starts[group - 1];
  const order = sharedArray(Uint32Array, left.length);
  for (let edge = 0; edge < left.length; edge++) order[starts[findRoot(parents, left[edge]) + 1]++] = edge;
  return { order, starts, sizes };
}

export const clusterTask = defineTask("cluster", (input: ClusterInput & { groups: Groups; ranges: Ranges }) => {
  const clusterer = new GroupClusterer(input);
  const { order, starts, sizes } = input.groups;
  return (part): Int32Array => {
    const [first, end] = rangeOf(input.ranges, part);
    clusterer.review.length = 0;
    for (let group = first; group < end; group++)
      if (starts[group] < starts[group + 1]) clusterer.cluster(order, starts[group], starts[group + 1], sizes[group]);
    return clusterer.review.toArray();
  };
});

function edgesOf(model: Model, records: Records, pairs: ScoredPairs, decisions: readonly PairDecision[]): Edges {
  const same = decisions.filter((decision) => decision.same);
  const certain = same.map(() => Number.POSITIVE_INFINITY);
  const ownWeight = concatenate(Float32Array, [certain, pairs.weight]);
  const hasRivals = model.settings.distinct.length > 0 && model.settings.scoring === "learned";
  const ends = {
    left: concatenate(Uint32Array, [same.map(({ left }) => left), pairs.left]),
    right: concatenate(Uint32Array, [same.map(({ right }) => right), pairs.right]),
  };
  return {
    ...ends,
    decided: same.length,
    ownWeight,
    weight: hasRivals ? concatenate(Float32Array, [certain, weighRivals(model, records.sources, pairs)]) : ownWeight,
    kind: sharedArray(Uint8Array, ownWeight.length),
    score: sharedArray(Float32Array, ownWeight.length),
    worth: sharedArray(Float32Array, ownWeight.length),
  };
}

function linksOf(edges: Edges, count: number): Links {
  const links = {
    left: new Uint32Array(count),
    right: new Uint32Array(count),
    kind: new Uint8Array(count),
    score: new Float32Array(count),
  };
  for (let edge = 0, link = 0; link < count; edge++) {
    if (edges.kind[edge] === 0) continue;
    links.left[link] = edges.left[edge];
    links.right[link] = edges.right[edge];
    links.kind[link] = edges.kind[edge];
    links.score[link++] = edges.score[edge];
  }
  return links;
}

/** `queued` has each edge beside its reason. */
function reviewOf({ records, edges }: ClusterInput, queued: Int32Array): ReviewPairs {
  const places = Uint32Array.from({ length: queued.length / 2 }, (_, i) => i);

  const edge = places.map((i) => queued[2 * i]);
  const left = edge.map((own) =>
    compareRecords(records, edges.left[own], edges.right[own]) < 0 ? edges.left[own] : edges.right[own],
  );
  const right = edge.map((own, i) => edges.left[own] + edges.right[own] - left[i]);
  const value = Float32Array.from(edge, (own) => edges.worth[own]);
  places.sort(
    (i, j) =>
      value[j] - value[i] || compareRecords(records, left[i], left[j]) || compareRecords(records, right[i], right[j]),
  );
  return {
    left: places.map((i) => left[i]),
    right: places.map((i) => right[i]),
    score: Float32Array.from(places, (i) => edges.score[edge[i]]),
    reason: Uint8Array.from(places, (i) => queued[2 * i + 1]),
    value: Float32Array.from(places, (i) => value[i]),
  };
}

/** Turns scored pairs into clusters. Connected groups of pairs are independent, so threads share them out. */
export async function clusterRecords(
  model: Model,
  records: Records,
  pairs: ScoredPairs,
  decisions: readonly PairDecision[],
  run: Run,
): Promise<Clustering> {
  const { count } = records;
  const edges = edgesOf(model, records, pairs, decisions);
  const forest = plantForest(model, records);
  const [matchedBy, score] = [sharedArray(Uint8Array, count), sharedArray(Float32Array, count).fill(Number.NaN)];
  const input = {
    model,
    records,
    decisions,
    edges,
    forest,
    matchedBy,
    score,
    groups: connect(edges, count),
    ranges: splitIntoRanges(count),
  };
  const queued = concatenate(Int32Array, await run(clusterTask, input, input.ranges.parts));
  const cluster = forest.parents;
  let merged = 0;
  for (let record = 0; record < count; record++) {
    cluster[record] = findRoot(cluster, record);
    if (cluster[record] !== record) merged++;
  }
  return { cluster, matchedBy, score, links: linksOf(edges, merged), review: reviewOf(input, queued) };
}
