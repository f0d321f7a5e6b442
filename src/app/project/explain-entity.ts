import { decisionsAbout } from "../../store/decision-queries.js";
import { type GoldenColumn, PIN_RULE } from "../../store/resolve-files.js";
import { markPending, pendingIn, withStatus } from "./decision-status.js";
import { historyOf, requireEntity } from "./entities.js";
import { goldenText, winnersOf } from "./golden-values.js";
import { runDetail } from "./kept-tables.js";
import { groupBy, isAmong, type Member, namesOf, withValues } from "./members.js";
import type { ResolvedRun } from "./resolved-run.js";
import type { EntityExplanation, GoldenValue, Link, RetiredEntity, SourceRecord } from "./results.js";
import type { StateReader } from "./state-reader.js";

/** The links among the members of one entity. */
export async function linksOf(run: ResolvedRun, members: readonly Member[]): Promise<Link[]> {
  if (members.length < 2) return [];
  const names = new Map(members.map(({ position, name }) => [position, name]));
  const rows = await run.query<Link>(
    `SELECT "left", "right", matched_by AS kind, round(CAST(score AS DOUBLE), 6) AS score FROM ${run.relation("links")}
     WHERE ${isAmong('"left"', [...names.keys()])} ORDER BY 1, 2`,
  );
  const nameAt = (position: string): string => names.get(Number(position)) as string;
  return rows.map((link) => ({ ...link, left: nameAt(link.left), right: nameAt(link.right) }));
}

function ruleText({ rule, by }: GoldenColumn): string {
  return by ? `${rule} ${by.join(", ")}` : rule;
}

function goldenValue(
  column: GoldenColumn,
  rule: string,
  winners: SourceRecord[],
  records: SourceRecord[],
): GoldenValue {
  const cellOf = ({ values }: SourceRecord): string | null => values[column.name];
  const value = goldenText(column, winners.map(cellOf));
  const winner = value !== null && winners.length === 1 ? winners[0] : undefined;
  const won = new Set(winners.map(cellOf));
  const holders = records.filter((record) => cellOf(record) !== null && record !== winner);
  const lost = groupBy(
    holders.filter((record) => !won.has(cellOf(record))),
    (record) => cellOf(record) as string,
  );
  return {
    column: column.name,
    value,
    rule: value === null ? null : rule,
    winner: winner?.name ?? null,
    agreeing: namesOf(holders.filter((record) => won.has(cellOf(record)))),
    losers: [...lost]
      .map(([text, group]) => ({ value: text, records: namesOf(group) }))
      .sort((one, other) => other.records.length - one.records.length),
  };
}

export async function explainEntity(run: ResolvedRun, reference: string): Promise<EntityExplanation | RetiredEntity> {
  const { entityId, redirectedFrom, members } = await requireEntity(run, reference);
  const about = { step: run.step, run: run.run, entityId, redirectedFrom };
  if (members.length === 0) return { kind: "retired", ...about, history: await historyOf(run, entityId) };

  const [records, [winners], links, history] = await Promise.all([
    withValues(run, members),
    winnersOf(run, [{ entityId, recordCount: members.length, first: members[0].position }]),
    linksOf(run, members),
    historyOf(run, entityId),
  ]);
  const recordAt = new Map(members.map(({ position }, at) => [position, records[at]]));
  const { columns, pins } = run.resolution;
  const values = columns.map((column, place) => {
    const moving = column.together ?? [column.name];
    const isPinned = pins.some((pin) => moving.includes(pin.column) && winners[place].includes(pin.record));
    const winning = winners[place].map((position) => recordAt.get(position) as SourceRecord);
    return goldenValue(column, isPinned ? PIN_RULE : ruleText(column), winning, records);
  });
  const decisions = withStatus(run, decisionsAbout(run.store, run.step, namesOf(members)));
  return { kind: "entity", ...about, values, records, links, decisions, history };
}

/** The entity as an earlier run left it, without the decisions that were made after that run began. */
export async function explainEarlier(
  state: StateReader,
  reference: string,
  options: { readonly run: number; readonly step?: string },
): Promise<EntityExplanation | RetiredEntity> {
  const { summary } = runDetail(state, options.run);
  const entity = await state.askEarlier(summary, options.step, (run) => explainEntity(run, reference));
  if (entity.kind === "retired") return entity;
  const known = entity.decisions.filter(({ at }) => at <= summary.startedAt);
  return { ...entity, decisions: markPending(known, pendingIn(state.steps())) };
}
