import { userInfo } from "node:os";
import { OnefoldError } from "../../core/errors.js";
import { suggest } from "../../core/words.js";
import { inTransaction, type Store } from "../../store/database.js";
import { decisionsAbout, decisionsAround, findDecision } from "../../store/decision-queries.js";
import { type Decision, decisionWriter, markUndone, type NewDecision } from "../../store/decisions.js";
import { columnNamed } from "./columns.js";
import { DecisionGraph } from "./decision-graph.js";
import { describeDecision, formatMinute, statementOf } from "./decision-text.js";
import { type FoundEntity, requireEntity } from "./entities.js";
import { DecisionConflictError, NotFoundError } from "./errors.js";
import { type Member, membersOf, namesOf, withValues } from "./members.js";
import type { Signature } from "./project.js";
import { requireKeyed, requireMembers } from "./references.js";
import type { ResolvedRun } from "./resolved-run.js";
import type { DecisionStatus } from "./results.js";

export type Claim = Pick<NewDecision, "kind" | "records" | "column">;

function stewardName(by?: string): string {
  if (by?.trim()) return by.trim();
  try {
    return userInfo().username;
  } catch {
    // A container may run as a user that has no name.
    return `user ${process.getuid?.()}`;
  }
}

export function sign(run: ResolvedRun, claim: Claim, { by, note }: Signature): NewDecision {
  const at = new Date().toISOString();
  return { step: run.step, ...claim, by: stewardName(by), at, ...(note?.trim() && { note: note.trim() }) };
}

function repeatError(earlier: Decision): DecisionConflictError {
  return new DecisionConflictError(`That is already on record, as ${describeDecision(earlier)}.`, [earlier], true);
}

function contradiction(graph: DecisionGraph<Decision>, { kind, records }: Claim): Decision[] {
  const [first, ...others] = records;
  if (kind === "different") return graph.joining([first], others);
  const chain = graph.parting([first], others);
  return chain.length > 0 ? chain : graph.parting(others, others);
}

/** An earlier decision that says all that the claim does. One that only follows from others is worth its own entry. */
function repetition(graph: DecisionGraph<Decision>, { kind, records }: Claim): Decision | undefined {
  const [first, ...others] = records;
  const isCovered = (decision: Decision): boolean => records.every((record) => decision.records.includes(record));
  const earlier = others.map((other) => graph.direct(first, other));
  return earlier.every(Boolean) ? earlier[0] : earlier.find((each) => kind === "same" && each && isCovered(each));
}

/** Why the claim cannot be recorded beside the graph's decisions, if it cannot. */
export function conflictOf(graph: DecisionGraph<Decision>, claim: Claim): DecisionConflictError | undefined {
  const chain = contradiction(graph, claim);
  if (chain.length > 0) {
    const remedy = chain.length > 1 ? "Undo one of them first." : "Undo it first.";
    const lines = chain.map((decision) => `  ${describeDecision(decision)}`);
    const message = [`Cannot record that ${statementOf(claim)}. It contradicts:`, ...lines, remedy].join("\n");
    return new DecisionConflictError(message, chain, false);
  }
  const earlier = repetition(graph, claim);
  return earlier && repeatError(earlier);
}

/** Checks and writes under the database's write lock, so that of two stewards the second sees the first. */
function record(run: ResolvedRun, claim: Claim, signature: Signature): DecisionStatus {
  const { store, step } = run;
  return inTransaction(store, () => {
    const graph = new DecisionGraph(decisionsAround(store, step, claim.records));
    const conflict = conflictOf(graph, claim);
    if (conflict) throw conflict;
    return { ...decisionWriter(store)(sign(run, claim, signature)), pending: true };
  });
}

export async function decidePair(
  run: ResolvedRun,
  kind: string,
  pair: readonly string[],
  signature: Signature,
): Promise<DecisionStatus> {
  if (kind !== "same" && kind !== "different") {
    throw new OnefoldError(
      "usage",
      `${kind} is no decision. ${suggest(String(kind), ["same", "different"], "choices")}`,
    );
  }
  const records = namesOf((await requireMembers(run, pair)).map(requireKeyed));
  if (records[0] === records[1]) throw new OnefoldError("usage", `${records[0]} is named twice. Name two records.`);
  return record(run, { kind, records }, signature);
}

export async function splitOff(run: ResolvedRun, name: string, signature: Signature): Promise<DecisionStatus> {
  const [subject] = (await requireMembers(run, [name])).map(requireKeyed);
  const others = (await membersOf(run, [subject.entityId])).filter((member) => member.name !== subject.name);
  if (others.length === 0) throw new OnefoldError("usage", `${subject.name} is already alone in ${subject.entityId}.`);
  return record(run, { kind: "different", records: namesOf([subject, ...others.map(requireKeyed)]) }, signature);
}

function keyedMembers({ entityId, members }: FoundEntity): Member[] {
  if (members.length === 0) throw new NotFoundError(`${entityId} is retired: none of its records is left.`);
  const keyed = members.filter((member) => member.keyed);
  return keyed.length > 0 ? keyed : members.map(requireKeyed);
}

/** It names every record, since a link between two would leave the rest to their scores and to the guards. */
export async function mergeEntities(
  run: ResolvedRun,
  pair: readonly string[],
  signature: Signature,
): Promise<DecisionStatus> {
  const [left, right] = await Promise.all(pair.map((reference) => requireEntity(run, reference)));
  const records = namesOf([left, right].flatMap(keyedMembers));
  if (left.entityId === right.entityId)
    throw new OnefoldError("usage", `They are already one entity, ${left.entityId}.`);
  return record(run, { kind: "same", records }, signature);
}

export async function pinValue(
  run: ResolvedRun,
  name: string,
  written: string,
  signature: Signature,
): Promise<DecisionStatus> {
  const column = columnNamed(run, written);
  const [subject] = (await requireMembers(run, [name])).map(requireKeyed);
  const [[{ values }], members] = await Promise.all([withValues(run, [subject]), membersOf(run, [subject.entityId])]);
  if (!values[column])
    throw new OnefoldError("usage", `${subject.name} has no value in ${column}. Pin a record that has one.`);
  const { store, step } = run;
  return inTransaction(store, () => {
    const latest = decisionsAbout(store, step, namesOf(members)).findLast(
      (each) => each.column === column && !each.undone,
    );
    if (latest?.records[0] === subject.name) throw repeatError(latest);
    return {
      ...decisionWriter(store)(sign(run, { kind: "pin", records: [subject.name], column }, signature)),
      pending: true,
    };
  });
}

export function undoDecision(store: Store, number: number, by?: string): Decision {
  return inTransaction(store, () => {
    const decision = Number.isSafeInteger(number) ? findDecision(store, number) : undefined;
    if (!decision) throw new NotFoundError(`There is no decision ${number}.`);
    if (decision.undone) {
      const message = `Decision ${number} was already undone by ${decision.undone.by}, ${formatMinute(decision.undone.at)}.`;
      throw new DecisionConflictError(message, [decision], true);
    }
    const undone = { by: stewardName(by), at: new Date().toISOString() };
    markUndone(store, number, undone.by, undone.at);
    return { ...decision, undone };
  });
}
