import { inTransaction } from "../../store/database.js";
import { decisionsAround } from "../../store/decision-queries.js";
import { type Decision, decisionWriter } from "../../store/decisions.js";
import { type Answer, type Problem, problemsError, readAnswers } from "./answers.js";
import { conflictOf, sign } from "./decide.js";
import { DecisionGraph } from "./decision-graph.js";
import { describeDecision, statementOf } from "./decision-text.js";
import type { Member } from "./members.js";
import type { FileOptions, Signature } from "./project.js";
import { findMembers, unkeyedMessage, unknownRecordMessage } from "./references.js";
import type { ResolvedRun } from "./resolved-run.js";
import type { ImportResult } from "./results.js";
import { withUserFile } from "./user-file.js";

function faultOf(
  run: ResolvedRun,
  texts: readonly string[],
  pair: readonly (Member | undefined)[],
): string | undefined {
  const [left, right] = pair;
  if (!left || !right) return `${unknownRecordMessage(run, texts[left ? 1 : 0])} Correct it, or clear the answer.`;
  if (!left.keyed || !right.keyed) return unkeyedMessage(left.keyed ? right : left);
  return left.name === right.name ? `${left.name} is on both sides.` : undefined;
}

/** The answers whose records are fit to be decided, under the names that the run gives them. */
async function checkRecords(run: ResolvedRun, answers: readonly Answer[], problems: Problem[]): Promise<Answer[]> {
  const members = await findMembers(
    run,
    answers.flatMap(({ left, right }) => [left, right]),
  );
  return answers.flatMap((answer, at) => {
    const pair = members.slice(2 * at, 2 * at + 2);
    const message = faultOf(run, [answer.left, answer.right], pair);
    if (message) problems.push({ row: answer.row, message });
    return message ? [] : [{ ...answer, left: (pair[0] as Member).name, right: (pair[1] as Member).name }];
  });
}

/** Writes the answers that are new, and adds those that contradict the store or an earlier row to `problems`. */
function recordAnswers(
  run: ResolvedRun,
  answers: readonly Answer[],
  signature: Signature,
  problems: Problem[],
): Decision[] {
  const records = answers.flatMap(({ left, right }) => [left, right]);
  const graph = new DecisionGraph(decisionsAround(run.store, run.step, records));
  const write = decisionWriter(run.store);
  const rowOf = new Map<Decision, number>();
  const cite = (decision: Decision): string =>
    rowOf.has(decision) ? `row ${rowOf.get(decision)}: ${statementOf(decision)}` : describeDecision(decision);

  for (const { row, kind, left, right, by = signature.by, note = signature.note } of answers) {
    const claim = { kind, records: [left, right] };
    const conflict = conflictOf(graph, claim);
    if (!conflict) {
      const decision = write(sign(run, claim, { by, note }));
      graph.add(decision);
      rowOf.set(decision, row);
    } else if (!conflict.agrees) {
      problems.push({
        row,
        message: [`that ${statementOf(claim)} contradicts`, ...conflict.chain.map(cite)].join("\n"),
      });
    }
  }
  return [...rowOf.keys()];
}

export async function importReview(
  run: ResolvedRun,
  file: string,
  options: Signature & FileOptions,
): Promise<ImportResult> {
  const { answers, open, problems } = await withUserFile(await run.engine(), file, options, (read) =>
    readAnswers(run, read),
  );
  const checked = await checkRecords(run, answers, problems);
  return inTransaction(run.store, () => {
    const decisions = recordAnswers(run, checked, options, problems);
    if (problems.length > 0) throw problemsError(file, problems, "Nothing was recorded.");
    return {
      decisions: decisions.map((decision) => ({ ...decision, pending: true })),
      unanswered: open,
      alreadyDecided: answers.length - decisions.length,
    };
  });
}
