/** What the graph needs of a `same` or `different` decision: its first record against each of the others. */
export interface Verdict {
  readonly kind: string;
  readonly records: readonly string[];
}

interface Edge<V> {
  readonly to: string;
  readonly verdict: V;
}

/** How a node was reached from where a walk began. */
type Trail<V> = Map<string, Edge<V> | undefined>;

function chainTo<V>(trail: Trail<V>, end: string): V[] {
  const chain: V[] = [];
  for (let back = trail.get(end); back; back = trail.get(back.to)) chain.push(back.verdict);
  return [...new Set(chain.reverse())];
}

/** Decisions as a graph, to find what they imply: `same` is transitive, and `different` parts whole groups. */
export class DecisionGraph<V extends Verdict> {
  readonly #same = new Map<string, Edge<V>[]>();
  readonly #different = new Map<string, Edge<V>[]>();

  constructor(verdicts: readonly V[]) {
    for (const verdict of verdicts) this.add(verdict);
  }

  add(verdict: V): void {
    const edges = verdict.kind === "same" ? this.#same : this.#different;
    const connect = (from: string, to: string): void => {
      const known = edges.get(from) ?? [];
      known.push({ to, verdict });
      edges.set(from, known);
    };
    const [first, ...others] = verdict.records;
    for (const other of others) {
      connect(first, other);
      connect(other, first);
    }
  }

  /** Breadth first, so that each chain is a shortest one. A map's iterator also visits what is added on the way. */
  #group(starts: readonly string[]): Trail<V> {
    const trail: Trail<V> = new Map(starts.map((start) => [start, undefined]));
    for (const from of trail.keys()) {
      for (const { to, verdict } of this.#same.get(from) ?? [])
        if (!trail.has(to)) trail.set(to, { to: from, verdict });
    }
    return trail;
  }

  /** A test, for use on many pairs, of whether the decisions so far make two nodes the same or different. */
  settled(): (left: string, right: string) => boolean {
    const leaders = new Map<string, string>();
    for (const start of this.#same.keys()) {
      if (!leaders.has(start)) for (const node of this.#group([start]).keys()) leaders.set(node, start);
    }
    const leaderOf = (node: string): string => leaders.get(node) ?? node;
    const apart = new Map<string, Set<string>>();
    for (const [node, edges] of this.#different) {
      const others = apart.get(leaderOf(node)) ?? new Set();
      for (const { to } of edges) others.add(leaderOf(to));
      apart.set(leaderOf(node), others);
    }
    return (left, right) =>
      leaderOf(left) === leaderOf(right) || apart.get(leaderOf(left))?.has(leaderOf(right)) === true;
  }

  /** A decision on exactly these two. */
  direct(left: string, right: string): V | undefined {
    const edges = [...(this.#same.get(left) ?? []), ...(this.#different.get(left) ?? [])];
    return edges.find(({ to }) => to === right)?.verdict;
  }

  /** The decisions that make one of `lefts` the same as one of `rights`, in order. Empty where there are none. */
  joining(lefts: readonly string[], rights: readonly string[]): V[] {
    const trail = this.#group(lefts);
    const reached = rights.find((right) => trail.has(right));
    return reached === undefined ? [] : chainTo(trail, reached);
  }

  /** The decisions that make one of `lefts` different from one of `rights`, in order. Empty where there are none. */
  parting(lefts: readonly string[], rights: readonly string[]): V[] {
    const [near, far] = [this.#group(lefts), this.#group(rights)];
    for (const from of near.keys()) {
      const edge = this.#different.get(from)?.find(({ to }) => far.has(to));
      if (edge) return [...chainTo(near, from), edge.verdict, ...chainTo(far, edge.to).reverse()];
    }
    return [];
  }
}
