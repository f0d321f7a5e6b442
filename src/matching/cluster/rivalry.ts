import { combine } from "../hash.js";
import type { Model } from "../model/model.js";
import type { Pairs, ScoredPairs } from "../types.js";

const ROUNDS = 6;
/** Odds are held below this, so that their sums stay finite. */
const MOST_ODDS = 1e150;

/**
 * A record has at most one match in each distinct source: one seat, for which its candidates there compete. Belief
 * propagation between the seats turns each pair's own odds into its odds given the rivals.
 */
export class Rivalry {
  /** For pair `i`, the seat of its left record at `2 * i` and of its right record next to it; -1 where there is none. */
  private readonly seats: Int32Array;
  /** How far each of those seats is left free by the other pairs that want it. */
  private readonly free: Float64Array;
  /** For each seat, the strongest claim on it and the sum of the rest, kept apart so that neither swamps the other. */
  private readonly strongest: Float64Array;
  private readonly rest: Float64Array;

  constructor(
    private readonly pairs: Pairs,
    private readonly sources: Uint16Array,
    distinct: readonly number[],
  ) {
    const isDistinct = new Uint8Array(1 << 16);
    for (const source of distinct) isDistinct[source] = 1;
    this.seats = new Int32Array(2 * pairs.left.length).fill(-1);
    const table = new Int32Array(2 ** Math.ceil(Math.log2(2 * this.seats.length + 1))).fill(-1);
    for (let side = 0; side < this.seats.length; side++) {
      const [record, source] = [this.recordAt(side), sources[this.recordAt(side ^ 1)]];
      if (isDistinct[source] === 0) continue;
      // A seat is numbered by the first side that wants it.
      let place = combine(record, source) & (table.length - 1);
      while (
        table[place] >= 0 &&
        (this.recordAt(table[place]) !== record || sources[this.recordAt(table[place] ^ 1)] !== source)
      ) {
        place = (place + 1) & (table.length - 1);
      }
      if (table[place] < 0) table[place] = side;
      this.seats[side] = table[place];
    }
    this.free = new Float64Array(this.seats.length);
    this.strongest = new Float64Array(this.seats.length);
    this.rest = new Float64Array(this.seats.length);
  }

  /** The record on one side of a pair, numbered as in `seats`. */
  recordAt(side: number): number {
    return (side & 1 ? this.pairs.right : this.pairs.left)[side >> 1];
  }

  hasSeat(side: number): boolean {
    return this.seats[side] >= 0;
  }

  /** Changes `odds` in place. Where few seats of a source stay empty, a candidate without rivals gains. */
  settle(odds: Float64Array, unmatched: readonly number[]): void {
    const { seats, free, strongest, rest } = this;
    for (let side = 0; side < seats.length; side++) {
      if (seats[side] >= 0)
        odds[side >> 1] = Math.min(MOST_ODDS, odds[side >> 1] / (unmatched[this.sources[this.recordAt(side)]] ?? 1));
    }
    free.fill(1);
    for (let round = 0; round < ROUNDS; round++) {
      strongest.fill(0);
      rest.fill(0);
      for (let side = 0; side < seats.length; side++) {
        const seat = seats[side];
        if (seat < 0) continue;
        const claim = odds[side >> 1] * free[side ^ 1];
        rest[seat] += Math.min(claim, strongest[seat]);
        strongest[seat] = Math.max(claim, strongest[seat]);
      }
      for (let side = 0; side < seats.length; side += 2) {
        const left = this.freedom(side, odds[side >> 1]);
        free[side + 1] = this.freedom(side + 1, odds[side >> 1]);
        free[side] = left;
      }
    }
    for (let pair = 0; pair < odds.length; pair++) odds[pair] *= free[2 * pair] * free[2 * pair + 1];
  }

  private freedom(side: number, odds: number): number {
    const seat = this.seats[side];
    if (seat < 0) return 1;
    const claim = odds * this.free[side ^ 1];
    return 1 / (1 + this.rest[seat] + (this.strongest[seat] - claim));
  }
}

/** The weight of each pair once its rivals are considered. An exact key stays certain. */
export function weighRivals({ settings, weights }: Model, sources: Uint16Array, pairs: ScoredPairs): Float32Array {
  const odds = Float64Array.from(pairs.weight, (weight) => 2 ** weight);
  new Rivalry(pairs, sources, settings.distinct).settle(odds, weights.unmatched);
  return pairs.weight.map((weight, pair) => (weight === Number.POSITIVE_INFINITY ? weight : Math.log2(odds[pair])));
}
