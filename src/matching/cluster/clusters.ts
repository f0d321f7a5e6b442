import { sharedArray } from "../arrays.js";
import type { Model } from "../model/model.js";
import { hashAt, type Records } from "../records/records.js";
import type { PairDecision } from "../types.js";
import { DECIDED, DISTINCT, FIRST_MUST_AGREE } from "./guards.js";

/** Clusters as a forest over the records. Threads share it, each keeping to its own connected groups. */
export interface Forest {
  readonly parents: Uint32Array;
  /** At a root, how many records its cluster has. */
  readonly sizes: Uint32Array;
  /** Each cluster's records form a ring. */
  readonly next: Uint32Array;
  /** At a root, for each `mustAgree` slot, the hash of the cluster's value, or 0. */
  readonly agreed: Int32Array;
}

export function findRoot(parents: Uint32Array, record: number): number {
  let root = record;
  while (parents[root] !== root) {
    parents[root] = parents[parents[root]];
    root = parents[root];
  }
  return root;
}

export function singletons(count: number): Uint32Array {
  const parents = sharedArray(Uint32Array, count);
  for (let record = 0; record < count; record++) parents[record] = record;
  return parents;
}

export function plantForest({ layout }: Model, records: Records): Forest {
  const { count } = records;
  const width = layout.mustAgree.length;
  const agreed = sharedArray(Int32Array, count * width);
  for (const [i, { slot }] of layout.mustAgree.entries()) {
    for (let record = 0; record < count; record++) {
      // Most records have no generation, and pages that are never written cost nothing to read.
      const hash = hashAt(records, record, slot);
      if (hash !== 0) agreed[record * width + i] = hash;
    }
  }
  return {
    parents: singletons(count),
    sizes: sharedArray(Uint32Array, count).fill(1),
    next: singletons(count),
    agreed,
  };
}

/** Joins clusters, and knows the rules that bind whole clusters: `mustAgree`, `distinct` and `different` decisions. */
export class Clusters {
  /** How many `mustAgree` slots there are. */
  private readonly width: number;
  private readonly distinct: ReadonlySet<number>;
  /** By root, the records that a steward has set apart from one of its members. */
  private readonly apart = new Map<number, number[]>();
  /** By the root of a cluster of several records, the distinct sources that it has a record of. */
  private readonly seated = new Map<number, number[]>();

  constructor(
    model: Model,
    private readonly records: Records,
    readonly forest: Forest,
    decisions: readonly PairDecision[],
  ) {
    this.width = model.layout.mustAgree.length;
    this.distinct = new Set(model.settings.distinct);
    for (const { left, right } of decisions.filter(({ same }) => !same)) {
      this.apart.set(left, [...(this.apart.get(left) ?? []), right]);
      this.apart.set(right, [...(this.apart.get(right) ?? []), left]);
    }
  }

  rootOf(record: number): number {
    return findRoot(this.forest.parents, record);
  }

  /** The code of the rule that forbids joining two clusters, given by their roots, or -1. */
  forbids(a: number, b: number): number {
    if (this.apart.size > 0 && this.apart.get(a)?.some((record) => this.isMember(record, b))) return DECIDED;
    for (let i = 0; i < this.width; i++) {
      const first = this.agreedValue(a, i);
      const second = this.agreedValue(b, i);
      if (first !== 0 && second !== 0 && first !== second) return FIRST_MUST_AGREE + i;
    }
    if (this.distinct.size === 0) return -1;
    const taken = this.distinctSources(b);
    return this.distinctSources(a).some((source) => taken.includes(source)) ? DISTINCT : -1;
  }

  join(a: number, b: number): void {
    const { parents, sizes, next, agreed } = this.forest;
    const root = sizes[a] >= sizes[b] ? a : b;
    const other = a + b - root;
    for (let i = 0; i < this.width; i++) {
      const first = this.agreedValue(a, i);
      const second = this.agreedValue(b, i);
      if (first === second) continue;
      // Only a steward's decision joins two values; either then stands for both.
      agreed[root * this.width + i] = first !== 0 && second !== 0 ? Math.min(first, second) : first | second;
    }
    if (this.distinct.size > 0) this.seated.set(root, this.distinctSources(a).concat(this.distinctSources(b)));
    if (this.apart.has(other)) this.apart.set(root, [...(this.apart.get(a) ?? []), ...(this.apart.get(b) ?? [])]);
    parents[other] = root;
    sizes[root] += sizes[other];
    const following = next[a];
    next[a] = next[b];
    next[b] = following;
  }

  /** Forgets what was noted for the connected group just finished. */
  finishGroup(): void {
    if (this.seated.size > 0) this.seated.clear();
  }

  /** Reads the forest without shortening its paths, since the record may be of another thread's group. */
  private isMember(record: number, root: number): boolean {
    const { parents } = this.forest;
    let above = record;
    while (parents[above] !== above) above = parents[above];
    return above === root;
  }

  private agreedValue(root: number, i: number): number {
    return this.forest.agreed[root * this.width + i];
  }

  private distinctSources(root: number): number[] {
    const source = this.records.sources[root];
    return this.seated.get(root) ?? (this.distinct.has(source) ? [source] : []);
  }
}
