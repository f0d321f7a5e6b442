import type { Dialect } from "../../engines/engine.js";

const FORMULA_START = "^[=+\\-@\\t\\r]";

/**
 * Cells that start like a formula and can do nothing as one: numbers and phone numbers, which hold no letters
 * but an exponent or an extension; handles; and bare signs.
 */
const HARMLESS = "^([+-][\\d\\s().,/%+-]*([eE][+-]?\\d+|(x|ext\\.?) ?\\d+)?|@[\\pL\\pN_.]*)$";

/** SQL that is true for text that a spreadsheet would run as a formula. */
export function isFormula(text: string, dialect: Dialect): string {
  // The comparison passes over most text far faster than a regular expression could: every such start sorts before A.
  return `(${text} < 'A' AND ${dialect.matches(text, FORMULA_START)} AND NOT ${dialect.matches(text, HARMLESS)})`;
}
