import { OnefoldError } from "../../core/errors.js";
import { listed } from "../../core/words.js";
import {
  type Candidate,
  type Lookup,
  type MatchSettings,
  openLookup,
  type RawRecord,
  usedColumns,
} from "../../matching/index.js";
import { readIndex } from "../../store/resolve-files.js";
import { columnNamed } from "./columns.js";
import { identitiesAt } from "./directory.js";
import { NotFoundError } from "./errors.js";
import { groupBy } from "./members.js";
import { requireCount } from "./paging.js";
import type { LookupRecord } from "./project.js";
import type { ResolvedRun } from "./resolved-run.js";
import type { LookupCandidate, LookupResult, Values } from "./results.js";

/** Enough records to reach past one entity's to its rivals'. */
const RECORDS_SCORED = 20;
/** A record that scores less is no candidate. */
const LEAST_SCORE = 0.05;
const MOST_VARIANTS = 64;

function openIndex({ model, folder, step, run }: ResolvedRun): Lookup {
  const index = readIndex(folder, step);
  if (!index)
    throw new NotFoundError(`Run ${run} kept no look-up index of ${step}. Only the embedded engine builds one.`);
  return openLookup(model, index);
}

/** A column that the step has and does not compare is passed over, so that a whole row can be looked up. */
function comparedValues(run: ResolvedRun, record: LookupRecord): Map<string, { text: string }[]> {
  const compared = usedColumns(run.model.settings);
  const given = Object.entries(record).flatMap(([written, value]) => {
    const column = columnNamed(run, written);
    if (!compared.includes(column)) return [];
    return [value ?? []].flat().map((each) => ({ column, text: textOf(column, each) }));
  });
  const filled = given.filter(({ text }) => text !== "");
  if (filled.length > 0) return groupBy(filled, ({ column }) => column);
  throw new OnefoldError(
    "usage",
    `Give a value for one of the columns that ${run.step} compares: ${listed(compared)}.`,
  );
}

/** One record for each choice among the alternatives, since a model has room only for as many as its data had. */
function variantsOf(run: ResolvedRun, record: LookupRecord): RawRecord[] {
  let variants: RawRecord[] = [{}];
  for (const [column, values] of comparedValues(run, record)) {
    const texts = [...new Set(values.map(({ text }) => text))];
    const kind = run.resolution.fields.find((field) => field.column === column)?.kind;
    if (texts.length > 1 && kind !== "email" && kind !== "phone") {
      throw new OnefoldError(
        "usage",
        `${column} is given ${texts.length} values. Only an email or a phone can have several.`,
      );
    }
    if (variants.length * texts.length > MOST_VARIANTS) {
      throw new OnefoldError("usage", `The emails and phones make over ${MOST_VARIANTS} combinations. Give fewer.`);
    }
    variants = variants.flatMap((variant) => texts.map((text) => ({ ...variant, [column]: text })));
  }
  return variants;
}

/** An exact key outranks any weight. */
function bestFirst({ explanation: one }: Candidate, { explanation: other }: Candidate): number {
  return Number(other.exact !== null) - Number(one.exact !== null) || other.weight - one.weight;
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
  const scored = variantsOf(run, record).flatMap((variant) => run.remember(openIndex).find(variant, most));
  const found = scored.filter(({ score }) => score >= LEAST_SCORE).sort(bestFirst);
  const positions = found.map((candidate) => candidate.record);
  const identityAt = await identitiesAt(run, positions);
  const all = found.map(({ record: position, score, values, explanation }): LookupCandidate => {
    const { entityId, name } = identityAt(position);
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
  // Someone who is more likely than not to be known is never called unknown, which would invite a duplicate.
  const possibleAt = settings.scoring === "similarity" ? settings.reviewAt : Math.min(settings.reviewAt, 0.5);
  const status = candidates.some(({ score }) => score >= possibleAt) ? "possible" : "unknown";
  return { ...about, status, entityId: null, candidates: candidates.slice(0, limit) };
}
