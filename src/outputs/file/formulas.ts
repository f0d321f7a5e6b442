import { countWhere } from "../../core/sql.js";
import type { LocalEngine } from "../../engines/duckdb/engine.js";
import { countAll, type Dialect } from "../../engines/engine.js";

const FORMULA_START = "^[=+\\-@\\t\\r]";

/**
 * Cells that start like a formula and can do nothing as one: numbers and phone numbers, which hold no letters
 * but an exponent or an extension; handles; and bare signs.
 */
const HARMLESS = "^([+-][\\d\\s().,/%+-]*([eE][+-]?\\d+|(x|ext\\.?) ?\\d+)?|@[\\pL\\pN_.]*)$";

/** True for all text with such a start, and little else. As ranges, DuckDB settles it from statistics or very quickly. */
function startsWithSign(text: string): string {
  return `(${text} < '.' OR (${text} >= '=' AND ${text} < 'A'))`;
}

/** SQL that is true for text that a spreadsheet would run as a formula. */
export function isFormula(text: string, dialect: Dialect): string {
  const exactly = `${dialect.matches(text, FORMULA_START)} AND NOT ${dialect.matches(text, HARMLESS)}`;
  return `CASE WHEN ${startsWithSign(text)} THEN ${exactly} ELSE false END`;
}

/** How many rows of `relation` hold a formula in each of these text expressions. */
export async function countFormulas(local: LocalEngine, relation: string, texts: readonly string[]): Promise<number[]> {
  if (texts.length === 0) return [];
  const suspects = `(SELECT * FROM ${relation} WHERE ${texts.map(startsWithSign).join(" OR ")})`;
  // Most tables have no suspect at all, and planning the full count takes longer than finding that out.
  if ((await local.query(`SELECT 1 FROM ${suspects} LIMIT 1`)).length === 0) return texts.map(() => 0);
  const counts = texts.map((text, at) => [at, countWhere(isFormula(text, local.dialect))]);
  return Object.values(await countAll(local, suspects, Object.fromEntries(counts)));
}
