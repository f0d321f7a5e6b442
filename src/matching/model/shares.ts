/** A prior share counts as much as this many pairs. */
export const PRIOR_PAIRS = 20;

export function sum(values: ArrayLike<number>, start = 0, end = values.length): number {
  let total = 0;
  for (let i = start; i < end; i++) total += values[i];
  return total;
}

export function normalized(shares: readonly number[]): number[] {
  const total = sum(shares);
  return shares.map((share) => share / total);
}

/** The counts from `first` on as shares, drawn towards the prior. */
export function smoothed(counts: Float64Array, first: number, prior: readonly number[]): number[] {
  return normalized(prior.map((share, level) => counts[first + level] + PRIOR_PAIRS * share));
}

/** The shares, with those from level `from` on scaled down to add up to no more than `limit`. */
export function limited(shares: readonly number[], from: number, limit: number): number[] {
  const tail = sum(shares, from);
  return tail <= limit
    ? [...shares]
    : shares.map((share, level) => share * (level < from ? (1 - limit) / (1 - tail) : limit / tail));
}

/** Pools neighbouring levels until no level weighs more than the one before it, and returns the changed `m`. */
export function monotone(m: readonly number[], u: readonly number[]): number[] {
  const pools: { m: number; u: number; size: number }[] = [];
  for (let level = 0; level < m.length; level++) {
    let pool = { m: m[level], u: u[level], size: 1 };
    for (let last = pools.at(-1); last && last.m / last.u < pool.m / pool.u; last = pools.at(-1)) {
      pools.pop();
      pool = { m: last.m + pool.m, u: last.u + pool.u, size: last.size + pool.size };
    }
    pools.push(pool);
  }
  return pools
    .flatMap((pool) => Array<number>(pool.size).fill(pool.m / pool.u))
    .map((ratio, level) => ratio * u[level]);
}
