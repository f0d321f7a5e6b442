import { OnefoldError } from "../../core/errors.js";
import type { ResolveSpec } from "../../core/pipeline/step-schema.js";
import { toList } from "../../core/pipeline/table-keys.js";
import type { Finding } from "../../core/summary.js";
import { listed, plural, quoted } from "../../core/words.js";
import type { MatchSettings, Placeholder } from "../../matching/index.js";
import type { Aligned } from "./align-inputs.js";

const MERGE_AT = 0.88;
const REVIEW_AT = 0.8;
const MOST_PLACEHOLDERS = 20;

type Settings = Pick<ResolveSpec, "exact" | "mustAgree" | "scoring" | "mergeAt" | "reviewAt"> &
  Partial<Pick<MatchSettings, "distinct" | "country">>;

/** A step's settings as the matcher takes them. `threshold` is what the step calls `mergeAt`. */
export function settingsOf(aligned: Aligned, settings: Settings, threshold: string): MatchSettings {
  const { fields, table } = aligned;
  const { scoring = "learned", distinct = [], mergeAt = MERGE_AT, reviewAt = Math.min(REVIEW_AT, mergeAt) } = settings;
  if (reviewAt > mergeAt) {
    throw new OnefoldError("usage", `reviewAt (${reviewAt}) is above ${threshold} (${mergeAt}). Lower reviewAt.`);
  }
  const exact = (settings.exact ?? []).map((key) => toList(key).map((name) => aligned.column(name, "exact").name));
  if (fields.length + exact.length === 0 && table.rows > 1) {
    const columns = listed(table.columns.map(({ name }) => name));
    throw new OnefoldError(
      "data",
      `found nothing to compare among ${columns}. Name the columns that tell records apart, under fields or with --field.`,
    );
  }
  const mustAgree = (settings.mustAgree ?? []).map((name) => aligned.column(name, "mustAgree").name);
  return { fields, exact, mustAgree, distinct, scoring, mergeAt, reviewAt, country: settings.country?.toUpperCase() };
}

/** One warning for each column that has placeholders. */
export function placeholderWarnings(placeholders: readonly Placeholder[]): Omit<Finding, "table">[] {
  return [...new Set(placeholders.map(({ column }) => column))].map((column) => {
    const own = placeholders.filter((each) => each.column === column).sort((a, b) => b.count - a.count);
    const values = own.map(({ value, count }) => `${quoted(value)} (${plural(count, "record")})`);
    return {
      code: "placeholder",
      message: `${column} has placeholders, which count as missing: ${listed(values, 3)}.`,
      count: own.reduce((sum, { count }) => sum + count, 0),
      samples: own.slice(0, MOST_PLACEHOLDERS).map((placeholder) => ({ ...placeholder })),
    };
  });
}

/** A matcher's single-precision score as a column's value, without the digits that mean nothing. */
export function scoreValue(score: string): string {
  return `(floor(CAST(${score} AS DOUBLE) * 1e6 + 0.5) / 1e6)`;
}
