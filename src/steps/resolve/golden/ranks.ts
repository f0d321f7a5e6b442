import { quoteName } from "../../../core/sql.js";
import { ORDER } from "../../../core/table.js";
import type { Dialect } from "../../../engines/engine.js";
import { VERDICT } from "../../../engines/matcher.js";
import type { Pin } from "../decided.js";
import type { Survivor, Voter } from "./plan-golden.js";
import { flawsOf, isInitial } from "./spelling.js";

// A record's demerit is one integer, which is far cheaper to compare than a tuple. These are the units of its parts.
const NO_VALUE = 2n ** 55n;
const NULL_OR_INITIAL = 2n ** 51n;
const PLACE = 2n ** 42n;
const FLAW = 2n ** 36n;
const RIVAL = 2n ** 24n;
const [MOST_PLACES, MOST_RIVALS] = [127, 1023];

const bigint = (value: bigint): string => `CAST(${value} AS BIGINT)`;

function demeritOf({ column, kind, place, rivals }: Voter, dialect: Dialect): string {
  const value = quoteName(column.name);
  const parts = [`least(${place}, ${MOST_PLACES}) * ${bigint(PLACE)}`];
  if (rivals) {
    // Text is looked at only where an entity spells one value in several ways.
    const spelling = `(${flawsOf(value, kind, dialect)}) * ${bigint(FLAW)} + least(${rivals}, ${MOST_RIVALS}) * ${bigint(RIVAL)}`;
    parts.push(`CASE WHEN ${rivals} > 0 THEN ${spelling} ELSE 0 END`);
    if (kind === "givenName") parts.push(`CASE WHEN ${isInitial(value)} THEN ${NULL_OR_INITIAL} ELSE 0 END`);
  }
  const missing = `WHEN ${value} IS NULL THEN ${NO_VALUE + NULL_OR_INITIAL} WHEN ${place} = 0 THEN ${NO_VALUE}`;
  return `CASE ${missing} ELSE ${parts.join(" + ")} END`;
}

/** Least for the record with the most real values in these columns, then the most common, then the best spelt. */
export function demerit(voters: readonly Voter[], dialect: Dialect): string {
  return [...voters.map((voter) => demeritOf(voter, dialect)), VERDICT.seat].join(" + ");
}

/** Negative for a pinned record, and least for the last pin. A column's own pins come before those of its group. */
export function pinRank({ column, together }: Survivor, pins: readonly Pin[]): string | undefined {
  const ofGroup = pins.filter((pin) => together.some((voter) => voter.column.name === pin.column));
  const strongestLast = [...ofGroup, ...ofGroup.filter((pin) => pin.column === column.name)];
  const ranks = [...new Map(strongestLast.map(({ order }, at) => [order, -1 - at]))];
  if (ranks.length === 0) return undefined;
  const cases = ranks.map(([order, rank]) => `WHEN ${order} THEN ${rank}`).join(" ");
  return `CASE WHEN ${ORDER} IN (${ranks.map(([order]) => order).join(", ")}) THEN CASE ${ORDER} ${cases} END ELSE 0 END`;
}

/** What is least or greatest, as the rule says, in the record that gives the golden value. */
export function rankOf(survivor: Survivor, demerit: string, pins: readonly Pin[]): string {
  const { choice, leader } = survivor;
  const leastBest = (term: string): string => (choice.end === "least" ? term : `-(${term})`);
  const pinned = pinRank(survivor, pins);
  const terms = [
    ...(pinned ? [leastBest(pinned)] : []),
    ...(choice.terms.length > 0 ? [leastBest(`CASE WHEN ${leader.place} = 0 THEN 1 ELSE 0 END`), ...choice.terms] : []),
    leastBest(demerit),
  ];
  return `(${terms.join(", ")})`;
}
