import { nameList, quoteName } from "../../../core/sql.js";
import { type Column, ORDER } from "../../../core/table.js";
import type { Dialect, Engine } from "../../../engines/engine.js";
import { VERDICT } from "../../../engines/matcher.js";
import { winnerColumn } from "../../../store/resolve-files.js";
import type { Pin } from "../decided.js";
import type { Survivor } from "./plan-golden.js";
import { demerit, pinRank, rankOf } from "./ranks.js";

const { cluster, position, size } = VERDICT;

export interface Election {
  /** A relation of every record's values and verdict. */
  readonly members: string;
  readonly survivors: readonly Survivor[];
  readonly pins: readonly Pin[];
  /** Whether anything will ask where the values came from. */
  readonly withWinners: boolean;
}

export interface Survived {
  /** A relation with a row for each cluster: `VERDICT.cluster`, `VERDICT.size` and the golden values. */
  readonly values: string;
  /** A relation of the clusters that held a vote: `VERDICT.cluster`, and with `withWinners` each `winnerColumn`. */
  readonly voted: string;
  /** For the column at this place, whose rule is `all`: a query for the positions of the records in its lists. */
  listed(place: number): string;
}

export function goldenColumn({ column, choice }: Survivor): Column {
  return choice.keepsAll ? { name: column.name, type: "json", origins: column.origins } : column;
}

/** For the rule `all`: whether this record has the best spelling of its value, or is the one that is pinned. */
function isListed(survivor: Survivor, rank: string, pins: readonly Pin[]): string {
  const best = `row_number() OVER (PARTITION BY ${cluster}, ${survivor.place} ORDER BY ${rank}) = 1`;
  const pinned = pinRank(survivor, pins);
  const unpinned = pinned ? ` AND ${pinned} = min(${pinned}) OVER (PARTITION BY ${cluster})` : "";
  return `${survivor.place} > 0 AND ${best}${unpinned}`;
}

/** The voting records, each with `__rank_N` for the column at each place, and `__listed_N` under the rule `all`. */
function rankedMembers({ members, survivors, pins }: Election, voting: string, dialect: Dialect): string {
  const demerits = survivors.map(({ together }) => demerit(together, dialect));
  const distinct = [...new Set(demerits)];
  const scored = `SELECT *, ${distinct.map((sql, at) => `${sql} AS __demerit_${at}`).join(", ")} FROM ${members} WHERE ${voting}`;
  const ranks = survivors.flatMap((survivor, at) => {
    const rank = rankOf(survivor, `__demerit_${distinct.indexOf(demerits[at])}`, pins);
    const listed = survivor.choice.keepsAll ? [`${isListed(survivor, rank, pins)} AS __listed_${at}`] : [];
    return [`${rank} AS __rank_${at}`, ...listed];
  });
  return `(SELECT *, ${ranks.join(", ")} FROM (${scored}))`;
}

function chosen({ column, choice }: Survivor, at: number, value: string, type: Column, dialect: Dialect): string {
  if (choice.keepsAll) return dialect.jsonList(`CASE WHEN __listed_${at} THEN ${value} END`, type, `__rank_${at}`);
  const own = type === column ? value : `CASE WHEN ${quoteName(column.name)} IS NOT NULL THEN ${value} END`;
  return dialect.valueAt(choice.end, own, `__rank_${at}`);
}

/** Chooses every golden value in one aggregation. A record that is alone is its own golden record, and skips it. */
export async function survive(engine: Engine, election: Election): Promise<Survived> {
  const { dialect } = engine;
  const { members, survivors, withWinners } = election;
  const columns = survivors.map(({ column }) => column);
  // Under the rule `all`, even a lone value becomes a list.
  const everyoneVotes = survivors.some(({ choice }) => choice.keepsAll);
  const ranked = rankedMembers(election, everyoneVotes ? "true" : `${size} > 1`, dialect);
  const aggregates = survivors.flatMap((survivor, at) => {
    const name = quoteName(survivor.column.name);
    const winner = chosen(survivor, at, position, { name: position, type: "integer" }, dialect);
    const value = `${chosen(survivor, at, name, survivor.column, dialect)} AS ${name}`;
    return withWinners ? [value, `${winner} AS ${winnerColumn(at)}`] : [value];
  });
  const { relation: voted } = await engine.store(
    `SELECT ${cluster}, count(*) AS ${size}, ${aggregates.join(", ")} FROM ${ranked} GROUP BY ${cluster}`,
  );

  const list = `${cluster}, ${size}, ${nameList(columns)}`;
  const alone = `SELECT ${list} FROM ${members} WHERE ${size} = 1`;
  return {
    values: everyoneVotes ? voted : `(SELECT ${list} FROM ${voted} UNION ALL ${alone})`,
    voted,
    listed: (place) => `SELECT ${position} FROM ${ranked} WHERE __listed_${place}`,
  };
}

/** Joins each record's values or name to its verdict. */
export function withVerdicts(relation: string, verdicts: string): string {
  return `(SELECT * FROM ${relation} AS r JOIN ${verdicts} AS v USING (${ORDER}))`;
}
