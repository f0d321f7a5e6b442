import { countWhere } from "../../core/sql.js";
import type { LocalEngine } from "../../engines/duckdb/engine.js";
import { countAll, type Dialect } from "../../engines/engine.js";

/** Some programs trim a cell as they import it, and East Asian ones read the full-width signs too. */
const FORMULA_START = "^([\\t\\r]|\\s*[=+\\-@＝＋－＠])";

/** Cells that start like a formula and can do nothing as one. */
const HARMLESS = [
  "[+-]? ?[\\d.,][\\d.,\\s]*([eE][+-]?\\d+)? ?%?", // a number
  "[+＋][\\d\\s()./-]*((x|ext\\.?) ?\\d+)?", // a phone number
  "@[\\pL\\pN_.]*", // a handle
  "[-－]+", // a dash for no value
];

/** True for all text with such a start, and little else. As ranges, DuckDB settles it from statistics or very quickly. */
function startsWithSign(text: string): string {
  return `(${text} < '.' OR (${text} >= '=' AND ${text} < 'A') OR (${text} >= '＋' AND ${text} < 'Ａ'))`;
}

/** SQL that is true for text that a spreadsheet would run as a formula. */
export function isFormula(text: string, dialect: Dialect): string {
  const exactly = `${dialect.matches(text, FORMULA_START)} AND NOT ${dialect.matches(text, `^ *(${HARMLESS.join("|")})$`)}`;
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
