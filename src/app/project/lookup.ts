import { OnefoldError } from "../../core/errors.js";
import { listed } from "../../core/words.js";
import { type Lookup, type MatchSettings, openLookup, type RawRecord, usedColumns } from "../../matching/index.js";
import { POSITION, readIndex } from "../../store/resolve-files.js";
import { columnNamed } from "./columns.js";
import { NotFoundError } from "./errors.js";
import { groupBy, isAmong, type Member, membersWhere } from "./members.js";
import { requireCount } from "./paging.js";
import type { LookupRecord } from "./project.js";
import type { ResolvedRun } from "./resolved-run.js";
import type { LookupCandidate, LookupResult, Values } from "./results.js";

/** Enough records to reach past one entity's to its rivals'. */
const RECORDS_SCORED = 20;
/** A record that scores less is no candidate. */
const LEAST_SCORE = 0.05;

function openIndex({ model, folder, step, run }: ResolvedRun): Lookup {
  const index = readIndex(folder, step);
  if (!index)
    throw new NotFoundError(`Run ${run} kept no look-up index of ${step}. Only the embedded engine builds one.`);
  return openLookup(model, index);
}

/** Several values become a JSON array, as a source would hold them. */
function cellOf(run: ResolvedRun, column: string, texts: readonly string[]): string {
  if (texts.length === 1) return texts[0];
  const kind = run.resolution.fields.find((field) => field.column === column)?.kind;
  if (kind === "email" || kind === "phone") return JSON.stringify(texts);
  throw new OnefoldError(
    "usage",
    `${column} is given ${texts.length} values. Only an email or a phone can have several.`,
  );
}

/** A column that the step has and does not compare is passed over, so that a whole row can be looked up. */
function comparedValues(run: ResolvedRun, record: LookupRecord): RawRecord {
  const compared = usedColumns(run.model.settings);
  const given = Object.entries(record).flatMap(([written, value]) => {
    const column = columnNamed(run, written);
    if (!compared.includes(column)) return [];
    return [value ?? []].flat().map((each) => ({ column, text: textOf(column, each) }));
  });
  const byColumn = groupBy(
    given.filter(({ text }) => text !== ""),
    ({ column }) => column,
  );
  if (byColumn.size === 0)
    throw new OnefoldError(
      "usage",
      `Give a value for one of the columns that ${run.step} compares: ${listed(compared)}.`,
    );
  const cells = [...byColumn].map(([column, values]) => [
    column,
    cellOf(run, column, [...new Set(values.map(({ text }) => text))]),
  ]);
  return Object.fromEntries(cells);
}

function textOf(column: string, value: unknown): string {
  if (typeof value === "object") throw new OnefoldError("usage", `${column} must be text, a number or a list of text.`);
  return String(value).trim();
}

/** Whether the best of the candidates would merge with the record, and leaves no doubt between it and its rivals. */
function isClear([best, ...rivals]: readonly LookupCandidate[], { mergeAt, scoring }: MatchSettings): boolean {
  if (best.score < mergeAt) return false;
  const close = rivals.filter(({ score }) => score >= mergeAt);
  if (best.explanation.exact) return close.every(({ explanation }) => !explanation.exact);
  if (scoring === "similarity") return close.length === 0;
  // Scores near 1 hide how far apart two candidates are, where their odds do not.
  const rivalOdds = close.reduce(
    (sum, { explanation }) => sum + 2 ** (explanation.weight - best.explanation.weight),
    0,
  );
  return 1 / (1 + rivalOdds) >= mergeAt;
}

export async function lookup(run: ResolvedRun, record: LookupRecord, limit: number = 5): Promise<LookupResult> {
  const most = Math.max(RECORDS_SCORED, 4 * requireCount(limit, "limit"));
  const values = comparedValues(run, record);
  const scored = run.records === 0 ? [] : run.remember(openIndex).find(values, most);
  const found = scored.filter(({ score }) => score >= LEAST_SCORE);
  const positions = found.map((candidate) => candidate.record);
  const members = found.length === 0 ? [] : await membersWhere(run, isAmong(POSITION, positions));
  const memberAt = new Map(members.map((member) => [member.position, member]));
  const all = found.map(({ record: position, score, values, explanation }): LookupCandidate => {
    const { entityId, name } = memberAt.get(position) as Member;
    return { entityId, record: name, values: values as Values, score, explanation };
  });
  const entities = [...groupBy(all, ({ entityId }) => entityId).values()];
  const candidates = entities.map(([best]) => best);
  // mustAgree binds a whole entity, so one record that differs rules it out.
  const allowed = entities
    .filter((records) => records.every(({ explanation }) => explanation.conflicts.length === 0))
    .map(([best]) => best);

  const { settings } = run.model;
  const about = { step: run.step, run: run.run };
  if (allowed.length > 0 && isClear(allowed, settings)) {
    const ranked = [...new Set([allowed[0], ...candidates])];
    return { ...about, status: "known", entityId: allowed[0].entityId, candidates: ranked.slice(0, limit) };
  }
  const status = candidates.some(({ score }) => score >= settings.reviewAt) ? "possible" : "unknown";
  return { ...about, status, entityId: null, candidates: candidates.slice(0, limit) };
}
