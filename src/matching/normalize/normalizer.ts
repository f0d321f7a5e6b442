/** Writes the normalised form of `raw[start..end)` to `out` at `at`, and returns where it ends. */
export type Normalizer = (raw: Uint8Array, start: number, end: number, out: Uint8Array, at: number) => number;

/** The most bytes that a normaliser writes for a value of `length` bytes. */
export function normalizedLimit(length: number): number {
  return 5 * length + 16;
}
