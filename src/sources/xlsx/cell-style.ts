import { getFormatDateInfo, getFormatInfo, isValidFormat, tokenize } from "numfmt";

/** What a number format says about the meaning of its cells. */
export type CellStyle =
  | { readonly kind: "number"; readonly decimals: number }
  /** A code such as a postcode, whose leading zeros and dashes are in the format alone. */
  | { readonly kind: "code"; readonly pattern: string }
  | { readonly kind: "date" | "timestamp" | "instant" | "time" | "duration" };

export const GENERAL: CellStyle = { kind: "number", decimals: 0 };

function dateStyleOf(pattern: string, tokens: readonly string[]): CellStyle {
  const { year, month, day, hours, minutes, seconds } = getFormatDateInfo(pattern);
  if (tokens.includes("DURATION")) return { kind: "duration" };
  if (!(hours || minutes || seconds)) return { kind: "date" };
  if (!(year || month || day)) return { kind: "time" };
  return { kind: /("Z"|\\Z)$/.test(pattern) ? "instant" : "timestamp" };
}

export function styleOf(pattern: string): CellStyle {
  if (!isValidFormat(pattern)) return GENERAL;
  const tokens: string[] = tokenize(pattern).map(({ type }) => type);
  const { isDate, isPercent, minDecimals } = getFormatInfo(pattern);
  if (isDate) return dateStyleOf(pattern, tokens);
  const section = tokens.includes("BREAK") ? tokens.slice(0, tokens.indexOf("BREAK")) : tokens;
  const isQuantity = section.some((type) => ["GROUP", "SCALE", "PERCENT", "EXP", "QMARK"].includes(type));
  const zeros = section.filter((type) => type === "ZERO").length;
  if (zeros > 1 && !isQuantity && !section.includes("POINT")) return { kind: "code", pattern };
  if (section.includes("EXP") || section.includes("SCALE")) return GENERAL;
  return { kind: "number", decimals: minDecimals + (isPercent ? 2 : 0) };
}
