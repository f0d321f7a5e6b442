import type { FieldKind } from "../../../core/field-kinds.js";
import type { Dialect } from "../../../engines/engine.js";

/** A condition under which text is less well formed than it could be. */
type Flaw = (text: string, dialect: Dialect) => string;

const untidy: Flaw = (text, dialect) => dialect.matches(text, "^\\s|\\s\\s|\\s$");
const oneCase: Flaw = (text) => `${text} IN (upper(${text}), lower(${text}))`;
const unaccented: Flaw = (text, dialect) => `NOT ${dialect.matches(text, "[À-ɏ]")}`;
const notCapitals: Flaw = (text) => `${text} <> upper(${text})`;
const unlike =
  (pattern: string): Flaw =>
  (text, dialect) =>
    `NOT ${dialect.matches(text, pattern)}`;

/** The worst first. */
const WORD_FLAWS = [oneCase, unaccented, untidy];
const FLAWS: Partial<Record<FieldKind, readonly Flaw[]>> = {
  personName: [oneCase, (text) => `${text} LIKE '%,%'`, unaccented, untidy],
  email: [(text) => `${text} <> lower(${text})`, untidy],
  phone: [unlike("^\\+"), untidy],
  date: [unlike("^\\d{4}-\\d\\d-\\d\\d")],
  postcode: [notCapitals, untidy],
  identifier: [notCapitals, untidy],
};

/** From 0 for a well-formed spelling of this kind of value, up to 15. */
export function flawsOf(text: string, kind: FieldKind | undefined, dialect: Dialect): string {
  const flaws = (kind && FLAWS[kind]) ?? WORD_FLAWS;
  return flaws.map((flaw, at) => `CASE WHEN ${flaw(text, dialect)} THEN ${8 >> at} ELSE 0 END`).join(" + ");
}

/** True for a given name that is only its first letter. */
export function isInitial(text: string): string {
  return `CASE WHEN length(${text}) > 2 THEN false ELSE ${text} LIKE '_.' OR (${text} LIKE '_' AND upper(${text}) <> lower(${text})) END`;
}
