/** A type modifier counts the four bytes of a value's header. */
export const MODIFIER_OFFSET = 4;

/** The `p` and `s` of `numeric(p, s)` from its type modifier, in which the scale is 11 bits with a sign. */
export function numericLimits(modifier: number): { precision: number; scale: number } | undefined {
  if (modifier < 0) return undefined;
  const packed = modifier - MODIFIER_OFFSET;
  return { precision: packed >> 16, scale: ((packed & 0x7ff) ^ 0x400) - 0x400 };
}
