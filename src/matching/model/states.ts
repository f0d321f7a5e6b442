import type { Scale } from "../compare/scale.js";
import { MISSING } from "../compare/scale.js";
import { KINDS } from "../kinds.js";
import type { Layout } from "../records/layout.js";

/** What a comparison's parent showed. */
export const [NO_PARENT, PARENT_AGREES, PARENT_DIFFERS] = [0, 1, 2];
export const CONTEXTS = 3;

/** Numbers each level of each comparison in each context, so that a model's shares fit flat arrays. */
export class States {
  readonly scales: readonly Scale[];
  readonly count: number;
  private readonly starts: Int32Array;
  private readonly sizes: Int32Array;
  private readonly agreeing: Int32Array;

  constructor(layout: Layout) {
    this.scales = layout.comparisons.map(({ kind }) => KINDS[kind].scale);
    this.sizes = Int32Array.from(this.scales, (scale) => scale.levels.length);
    this.agreeing = Int32Array.from(this.scales, (scale) => scale.agreeing);
    this.starts = new Int32Array(this.scales.length + 1);
    for (const [index, size] of this.sizes.entries()) this.starts[index + 1] = this.starts[index] + CONTEXTS * size;
    this.count = this.starts[this.scales.length];
  }

  /** The state of level 0; the other levels follow it. */
  first(comparison: number, context: number): number {
    return this.starts[comparison] + context * this.sizes[comparison];
  }

  /** The state of a comparison that is not missing, given the pair's levels, which start at `levels[at]`. */
  of(comparison: number, parents: readonly number[], levels: Int8Array, at: number): number {
    const state = this.starts[comparison] + levels[at + comparison];
    for (let i = 0; i < parents.length; i++) {
      const level = levels[at + parents[i]];
      if (level !== MISSING)
        return state + (level < this.agreeing[parents[i]] ? PARENT_AGREES : PARENT_DIFFERS) * this.sizes[comparison];
    }
    return state;
  }
}
