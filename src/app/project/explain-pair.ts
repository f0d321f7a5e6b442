import { OnefoldError } from "../../core/errors.js";
import { formatScore, listed, plural } from "../../core/words.js";
import { explainPair as weighPair } from "../../matching/index.js";
import { decisionsAround } from "../../store/decision-queries.js";
import { DecisionGraph } from "./decision-graph.js";
import { withStatus } from "./decision-status.js";
import { linksOf } from "./explain-entity.js";
import { isAmong, membersOf, namesOf, withValues } from "./members.js";
import { requireMembers } from "./references.js";
import type { ResolvedRun } from "./resolved-run.js";
import type { DecisionStatus, Link, PairAccount } from "./results.js";

type Facts = Omit<PairAccount, "verdict">;

/** The one way through an entity's spanning tree, with each link turned to point along it. */
function pathBetween(links: readonly Link[], from: string, to: string): Link[] {
  const tree = new DecisionGraph(links.map((link) => ({ kind: "same", records: [link.left, link.right], link })));
  let at = from;
  return tree.joining([from], [to]).map(({ link }) => {
    const turned = link.left === at ? link : { ...link, left: link.right, right: link.left };
    at = turned.right;
    return turned;
  });
}

const numbered = (decisions: readonly DecisionStatus[]): string =>
  `${decisions.length > 1 ? "decisions" : "decision"} ${listed(decisions.map(({ number }) => String(number)))}`;

function whyMerged({ path, exact, score, mergeAt }: Facts): string {
  if (exact) return `They agree on the exact key ${exact.join(", ")}.`;
  const [link] = path;
  if (path.length === 1 && link.kind === "decision")
    return "The run obeyed a steward's decision that they are the same.";
  if (score >= mergeAt) return `They score ${formatScore(score)}, and pairs merge from ${mergeAt}.`;
  const alone = `Alone they score ${formatScore(score)}`;
  if (path.length > 1) return `${alone}, but they are linked through ${plural(path.length - 1, "other record")}.`;
  return `${alone}; with the other records and candidates taken into account, they score ${formatScore(link.score)}.`;
}

async function whyApart(run: ResolvedRun, facts: Facts): Promise<string> {
  const { left, right, conflicts, blocking, score, mergeAt, exact } = facts;
  if (conflicts.length > 0) return `They differ in ${conflicts.join(", ")}, which mustAgree forbids within one entity.`;
  const source = run.resolution.sources.findIndex(({ name }) => name === left.source);
  if (left.source === right.source && run.model.settings.distinct.includes(source)) {
    return `Both come from ${left.source}, which distinct says has no duplicates of its own.`;
  }
  const entities = [left.entityId, right.entityId];
  const [queued] = await run.query<{ reason: string }>(
    `SELECT reason FROM ${run.relation("review")} WHERE ${isAmong("_left_entity", entities)} AND ${isAmong("_right_entity", entities)}`,
  );
  if (queued) return `The run sent their entities to review: ${queued.reason}.`;
  if (!blocking.paired) return `They were never compared: ${blocking.reason}.`;
  if (score < mergeAt && !exact) return `They score ${formatScore(score)}, and pairs merge only from ${mergeAt}.`;
  return `Alone they score ${formatScore(score)}, but their entities as wholes do not agree, or a rival fits better.`;
}

async function verdictOf(run: ResolvedRun, facts: Facts): Promise<string> {
  const { decisions, merged } = facts;
  const saysSame = decisions.every(({ kind }) => kind === "same");
  const decided = `By ${numbered(decisions)}, they are ${saysSame ? "the same" : "different"}`;
  const isPending = decisions.some(({ pending }) => pending);
  if (decisions.length > 0 && !isPending) return `${decided}, whatever their score.`;
  const why = merged ? whyMerged(facts) : await whyApart(run, facts);
  return isPending ? `${why} ${decided} from the next run on.` : why;
}

export async function explainPair(run: ResolvedRun, first: string, second: string): Promise<PairAccount> {
  const pair = await requireMembers(run, [first, second]);
  if (pair[0].name === pair[1].name)
    throw new OnefoldError("usage", `${pair[0].name} is named twice. Name two records, or one.`);
  const [[left, right], members] = await Promise.all([
    withValues(run, pair),
    membersOf(run, [pair[0].entityId, pair[1].entityId]),
  ]);
  const merged = left.entityId === right.entityId;
  const graph = new DecisionGraph(decisionsAround(run.store, run.step, namesOf(members)));
  // A decision on any of their records keeps two entities apart.
  const [near, far] = pair.map(({ name, entityId }) =>
    merged ? [name] : namesOf(members.filter((each) => each.entityId === entityId)),
  );
  const joining = graph.joining([left.name], [right.name]);
  const { scoring, mergeAt, reviewAt } = run.model.settings;
  const facts: Facts = {
    kind: "pair",
    step: run.step,
    run: run.run,
    left,
    right,
    merged,
    ...weighPair(run.model, left.values, right.values),
    path: merged ? pathBetween(await linksOf(run, members), left.name, right.name) : [],
    decisions: withStatus(run, joining.length > 0 ? joining : graph.parting(near, far)),
    scoring,
    mergeAt,
    reviewAt,
  };
  return { ...facts, verdict: await verdictOf(run, facts) };
}
