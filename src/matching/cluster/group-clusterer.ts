import { PairList } from "../arrays.js";
import { type Model, probabilityOf, weightOf } from "../model/model.js";
import { Scorer } from "../model/scorer.js";
import { compareRecords, lotOf, type Records } from "../records/records.js";
import { MATCHED_BY, type PairDecision, type ScoredPairs } from "../types.js";
import { Clusters, type Forest } from "./clusters.js";
import { CLUSTERS_DISAGREE, DECIDED, holdingRelation, RIVAL, UNCERTAIN } from "./guards.js";
import { Pooling, RING_REACH } from "./pooling.js";

export const [EXACT, FUZZY, DECISION] = (["exact", "fuzzy", "decision"] as const).map((name) =>
  MATCHED_BY.indexOf(name),
);

/** Scored pairs, with `same` decisions first. */
export interface Edges extends ScoredPairs {
  /** How many are decisions. */
  readonly decided: number;
  /** Each one's weight before its rivals were considered. */
  readonly ownWeight: Float32Array;
  /** Written here: its kind of link if it joined two clusters, and the score of that link or of its review. */
  readonly kind: Uint8Array;
  readonly score: Float32Array;
  /** Written here, for an edge to review: what an answer is worth. */
  readonly worth: Float32Array;
}

export interface ClusterInput {
  readonly model: Model;
  readonly records: Records;
  readonly decisions: readonly PairDecision[];
  readonly edges: Edges;
  readonly forest: Forest;
  /** Written here: how each record's first link, which is its strongest, was made. */
  readonly matchedBy: Uint8Array;
  readonly score: Float32Array;
}

/** Rounding to 32 bits must not put a score that is exactly at a threshold below it. */
const ROUNDING = 1e-5;
/** A strong pair joins two clusters only if their records match with this mean probability, which breaks chains. */
const LEAST_MEAN = 0.25;
/** Pooled evidence joins two clusters only if they have this mean probability, and one pair of this weight. */
const [LEAST_POOLED_MEAN, LEAST_POOLED_WEIGHT] = [0.1, -6];

/** Clusters one connected group of pairs at a time, strongest pair first. */
export class GroupClusterer {
  /** The edges to review, each with its reason. */
  readonly review = new PairList();
  private readonly scorer: Scorer;
  private readonly clusters: Clusters;
  private readonly pooling: Pooling;
  private readonly mergeWeight: number;
  private readonly reviewWeight: number;
  /** For two clusters that were weighed and left apart, how many records they had then. */
  private readonly weighed = new Map<number, number>();
  private readonly queued = new Set<number>();
  /** Whether it can matter which root survives a join, and how the rings are linked. */
  private needsOrder = false;

  constructor(private readonly input: ClusterInput) {
    const { model, records, forest, decisions } = input;
    this.scorer = new Scorer(model, records);
    this.clusters = new Clusters(model, records, forest, decisions);
    this.pooling = new Pooling(this.scorer, forest, (record) => lotOf(records, record));
    this.mergeWeight = Math.min(29, weightOf(model.settings.mergeAt)) - ROUNDING;
    this.reviewWeight = Math.min(29, weightOf(model.settings.reviewAt)) - ROUNDING;
  }

  /** Clusters the group whose edges are `order[start..end)`, and which has `size` records. */
  cluster(order: Uint32Array, start: number, end: number, size: number): void {
    const { weight } = this.input.edges;

    this.sort(order, start, end);
    let strongEnd = start;
    while (strongEnd < end && weight[order[strongEnd]] >= this.mergeWeight) strongEnd++;
    const isClique = strongEnd - start === (size * (size - 1)) / 2;
    this.needsOrder = !isClique || size > RING_REACH;
    let apart = size;
    for (let at = start; at < strongEnd && apart > 1; at++)
      if (this.joinStrong(order, at, strongEnd, isClique)) apart--;
    if (this.weighed.size > 0) this.weighed.clear();
    for (let round = 0, before = size; this.scorer.isLearned && round < 3 && apart < before; round++) {
      before = apart;
      for (let at = start; at < end && apart > 1; at++) if (this.joinPooled(order[at])) apart--;
    }
    for (let at = start; at < end && apart > 1; at++) this.queue(order[at]);
    if (this.weighed.size > 0) this.weighed.clear();
    if (this.queued.size > 0) this.queued.clear();
    this.clusters.finishGroup();
  }

  private byStrength(first: number, second: number): number {
    const { edges, records } = this.input;
    const { weight, decided } = edges;
    if (first < decided !== second < decided) return first - second;
    if (weight[first] !== weight[second]) return weight[second] - weight[first];
    return (
      compareRecords(records, this.endOf(first, -1), this.endOf(second, -1)) ||
      compareRecords(records, this.endOf(first, 1), this.endOf(second, 1))
    );
  }

  /** The earlier (-1) or later (1) record of an edge, in an order that does not depend on the rows'. */
  private endOf(edge: number, which: number): number {
    const { left, right } = this.input.edges;
    return compareRecords(this.input.records, left[edge], right[edge]) * which > 0 ? left[edge] : right[edge];
  }

  private sort(order: Uint32Array, start: number, end: number): void {
    if (end - start > 24) {
      order.set(
        order.slice(start, end).sort((first, second) => this.byStrength(first, second)),
        start,
      );
      return;
    }
    for (let i = start + 1; i < end; i++) {
      const edge = order[i];
      let place = i;
      for (; place > start && this.byStrength(edge, order[place - 1]) < 0; place--) order[place] = order[place - 1];
      order[place] = edge;
    }
  }

  /** Whether every pair across two clusters is among the next strong edges, which leaves nothing to weigh. */
  private isUnanimous(order: Uint32Array, start: number, end: number, a: number, b: number): boolean {
    const { edges, forest } = this.input;
    let wanted = forest.sizes[a] * forest.sizes[b];
    for (let at = start; at < Math.min(end, start + 64) && wanted > 0; at++) {
      const first = this.clusters.rootOf(edges.left[order[at]]);
      if ((first === a || first === b) && this.clusters.rootOf(edges.right[order[at]]) === a + b - first) wanted--;
    }
    return wanted === 0;
  }

  private joinStrong(order: Uint32Array, at: number, strongEnd: number, isClique: boolean): boolean {
    const edge = order[at];
    const { left, right, weight, decided } = this.input.edges;
    const a = this.clusters.rootOf(left[edge]);
    const b = this.clusters.rootOf(right[edge]);
    if (a === b) return false;
    const rule = this.clusters.forbids(a, b);
    if (edge < decided) return rule !== DECIDED && this.link(edge, a, b, DECISION, 1);
    if (rule >= 0) return false;
    if (weight[edge] === Number.POSITIVE_INFINITY) return this.link(edge, a, b, EXACT, 1);
    if (!isClique && !this.isUnanimous(order, at, strongEnd, a, b)) {
      if (weight[edge] < this.mergeWeight + this.stake(a, b) || !this.weigh(edge, a, b)) return false;
      if (!this.clustersAgree(weight[edge] - this.input.edges.ownWeight[edge])) return false;
    }
    return this.link(edge, a, b, FUZZY, probabilityOf(weight[edge]));
  }

  /** Whether the clusters last weighed may join on a strong pair, which gained `lift` bits from having no rival. */
  private clustersAgree(lift: number): boolean {
    const { pooled, mean } = this.pooling;
    if (!this.scorer.isLearned) return pooled >= this.reviewWeight;
    return pooled + lift >= 0 && (lift > 0 || mean >= LEAST_MEAN);
  }

  /** Joins two clusters that no one pair of records is enough for, if all their evidence together is. */
  private joinPooled(edge: number): boolean {
    const { left, right, weight, ownWeight } = this.input.edges;
    const a = this.clusters.rootOf(left[edge]);
    const b = this.clusters.rootOf(right[edge]);
    const { sizes } = this.input.forest;
    if (
      a === b ||
      sizes[a] + sizes[b] === 2 ||
      weight[edge] < LEAST_POOLED_WEIGHT ||
      this.clusters.forbids(a, b) >= 0 ||
      !this.weigh(edge, a, b)
    )
      return false;
    const pooled = this.pooling.pooled + Math.min(0, weight[edge] - ownWeight[edge]);
    return (
      pooled >= this.mergeWeight &&
      Math.max(pooled, weight[edge]) >= this.mergeWeight + this.stake(a, b) &&
      this.pooling.mean >= LEAST_POOLED_MEAN &&
      this.link(edge, a, b, FUZZY, probabilityOf(pooled))
    );
  }

  /** The extra bits that joining two clusters takes: among many pairs of records, some will be alike by chance. */
  private stake(a: number, b: number): number {
    const { sizes } = this.input.forest;
    return this.scorer.isLearned ? Math.log2(Math.min(sizes[a], sizes[b])) : 0;
  }

  /** Weighs two clusters, unless that was done when they were nearly as they are now. */
  private weigh(edge: number, a: number, b: number): boolean {
    const { sizes } = this.input.forest;
    const key = this.keyOf(a, b);
    if (sizes[a] + sizes[b] <= 1.25 * (this.weighed.get(key) ?? 0)) return false;
    this.weighed.set(key, sizes[a] + sizes[b]);
    this.pooling.weigh(this.endOf(edge, -1), this.endOf(edge, 1));
    return true;
  }

  private keyOf(a: number, b: number): number {
    return Math.min(a, b) * this.input.records.count + Math.max(a, b);
  }

  private link(edge: number, a: number, b: number, kind: number, score: number): true {
    const { edges } = this.input;
    // Which of the two is `left` comes from the order of the rows.
    if (!this.needsOrder || this.endOf(edge, -1) === edges.left[edge]) this.clusters.join(a, b);
    else this.clusters.join(b, a);
    edges.kind[edge] = kind;
    edges.score[edge] = score;
    this.noteLink(edges.left[edge], kind, score);
    this.noteLink(edges.right[edge], kind, score);
    return true;
  }

  private noteLink(record: number, kind: number, score: number): void {
    if (this.input.matchedBy[record] !== 0) return;
    this.input.matchedBy[record] = kind;
    this.input.score[record] = score;
  }

  /** Queues the strongest doubtful pair between two clusters. */
  private queue(edge: number): void {
    const { edges } = this.input;
    const a = this.clusters.rootOf(edges.left[edge]);
    const b = this.clusters.rootOf(edges.right[edge]);
    if (a === b || this.queued.has(this.keyOf(a, b))) return;
    const reason = this.reasonToReview(edge, this.clusters.forbids(a, b));
    if (reason < 0) return;
    this.queued.add(this.keyOf(a, b));
    if (reason === DECIDED) return;
    edges.score[edge] = probabilityOf(edges.weight[edge]);
    const pairs = this.input.forest.sizes[a] * this.input.forest.sizes[b];
    if (pairs > 1) this.pooling.weigh(this.endOf(edge, -1), this.endOf(edge, 1));
    // The likelier "same" is, given all that the two entities hold, and then the more records it would join.
    const likelihood =
      pairs > 1 && edges.weight[edge] < this.mergeWeight
        ? probabilityOf(Math.min(edges.weight[edge], this.pooling.pooled))
        : edges.score[edge];
    edges.worth[edge] = likelihood * (1 + Math.log10(pairs));
    this.review.push(edge, reason);
  }

  private reasonToReview(edge: number, rule: number): number {
    const { left, right, weight, ownWeight } = this.input.edges;
    if (rule === DECIDED) return DECIDED;
    if (weight[edge] >= this.mergeWeight) return rule >= 0 ? rule : CLUSTERS_DISAGREE;
    if (ownWeight[edge] >= this.mergeWeight) return rule >= 0 ? rule : RIVAL;
    this.scorer.odds(left[edge], right[edge]);
    const relation = rule >= 0 ? -1 : holdingRelation(this.scorer);
    if (relation >= 0) return relation;
    if (weight[edge] < this.reviewWeight) return -1;
    return rule >= 0 ? rule : UNCERTAIN;
  }
}
