import type { Model } from "../model/model.js";
import type { Scorer } from "../model/scorer.js";

/** The first codes of `reviewReasons`. Those of `mustAgree` slots follow, and then those of relations. */
export const [UNCERTAIN, CLUSTERS_DISAGREE, RIVAL, DISTINCT, FIRST_MUST_AGREE] = [0, 1, 2, 3, 4];
/** A steward has said that they differ, so the pair needs no review. */
export const DECIDED = 255;

/** Why a pair is in the review queue, by `ReviewPairs.reason`. */
export function reviewReasons({ layout, weights }: Model): string[] {
  return [
    "the score is too low to merge",
    "other records of the two entities disagree",
    "another record is as likely a match",
    "a distinct source would have two records in one entity",
    ...layout.mustAgree.map(({ column }) =>
      column === undefined ? "the names are of two generations" : `${column} must agree, and differs`,
    ),
    ...weights.relations.map(({ label }) => `they may be ${label}`),
  ];
}

/** Below these odds of a match, a related pair is plainly two entities, unless it shares something that is one's own. */
const PLAINLY_APART = 0.02;
const OWN_KINDS = ["givenName", "date", "email", "identifier"];

/**
 * The reason code of the relation that kept the pair last scored from merging, or -1: it would have merged if there
 * were no relations, and it is not plainly two entities.
 */
export function holdingRelation({ model, likelihood, comparer, isLearned }: Scorer): number {
  const { odds } = likelihood;
  const { mergeAt } = model.settings;
  if (!isLearned || odds.length === 1 || odds[0] < mergeAt / (1 - mergeAt)) return -1;
  const { comparisons, mustAgree, subject } = model.layout;
  const sharesOwn = (): boolean =>
    subject === "person" &&
    comparisons.some(({ kind }, index) => comparer.levels[index] === 0 && OWN_KINDS.includes(kind));
  if (likelihood.matchOdds() < PLAINLY_APART && !sharesOwn()) return -1;
  let likeliest = 1;
  for (let relation = 2; relation < odds.length; relation++) if (odds[relation] > odds[likeliest]) likeliest = relation;
  return odds[likeliest] > 1 ? FIRST_MUST_AGREE + mustAgree.length + likeliest - 1 : -1;
}
