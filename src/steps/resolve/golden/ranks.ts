import { quoteName } from "../../../core/sql.js";
import { ORDER } from "../../../core/table.js";
import type { Dialect } from "../../../engines/engine.js";
import { VERDICT } from "../../../engines/matcher.js";
import type { Pin } from "../decided.js";
import type { Survivor, Voter } from "./plan-golden.js";
import { flawsOf, isInitial } from "./spelling.js";

// A record's demerit is one integer, which is far cheaper to compare than a tuple. From its top bits down it holds the
// standing of the record's values, their spelling and the record's seat. These are the units of those and their parts.
const [STANDING, NO_VALUE, NULL_OR_INITIAL] = [2 ** 42, 2 ** 13, 2 ** 9];
const [SPELLING, FLAW] = [2 ** 24, 2 ** 12];
const [MOST_PLACES, MOST_RIVALS] = [127, 1023];

const times = (unit: number, condition: string): string => `CAST(${condition} AS INTEGER) * ${unit}`;

function standingOf({ column, kind, place, rivals }: Voter): string[] {
  const value = quoteName(column.name);
  const isScant = `${value} IS NULL${kind === "givenName" && rivals ? ` OR ${isInitial(value)}` : ""}`;
  return [times(NO_VALUE, `${place} = 0`), times(NULL_OR_INITIAL, isScant), `least(${place}, ${MOST_PLACES})`];
}

/** Text is looked at only where an entity spells one value in several ways. */
function spellingOf({ column, kind, rivals }: Voter, dialect: Dialect): string[] {
  const flaws = flawsOf(quoteName(column.name), kind, dialect);
  return rivals
    ? [`CASE WHEN ${rivals} > 0 THEN (${flaws}) * ${FLAW} + least(${rivals}, ${MOST_RIVALS}) ELSE 0 END`]
    : [];
}

/** Least for the record with the most real values in these columns, then the most common, then the best spelt. */
export function demerit(voters: readonly Voter[], dialect: Dialect): string {
  const weighed = (parts: readonly string[], unit: number): string[] =>
    parts.length > 0 ? [`CAST(${parts.join(" + ")} AS BIGINT) * ${unit}`] : [];
  const spellings = voters.flatMap((voter) => spellingOf(voter, dialect));
  return [...weighed(voters.flatMap(standingOf), STANDING), ...weighed(spellings, SPELLING), VERDICT.seat].join(" + ");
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
