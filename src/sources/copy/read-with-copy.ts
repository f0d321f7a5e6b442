import { variesByDay } from "../../core/daily.js";
import { isUnreachable, messageOf, OnefoldError } from "../../core/errors.js";
import type { SourceNode } from "../../core/graph.js";
import { plural } from "../../core/words.js";
import type { Produced, RunContext } from "../../tables/context.js";
import { type SourceReader, typeRows } from "../source.js";
import { carryCopy, findCopy, type KeptCopy, keepCopy } from "./kept-copy.js";
import { readIncremental, requireIncremental, withoutDeleted } from "./read-incremental.js";

function ageOf(takenAt: string): string {
  const minutes = Math.max(0, Math.round((Date.now() - Date.parse(takenAt)) / 60_000));
  if (minutes < 120) return plural(minutes, "minute");
  return minutes < 48 * 60 ? plural(Math.round(minutes / 60), "hour") : plural(Math.round(minutes / (24 * 60)), "day");
}

async function readWhole(read: SourceReader, node: SourceNode, context: RunContext): Promise<Produced> {
  const raw = await read(node, context);
  await keepCopy(raw.table, undefined, node, context);
  return typeRows(raw, node, context);
}

async function useLast(
  outage: string,
  copy: KeptCopy | undefined,
  node: SourceNode,
  context: RunContext,
): Promise<Produced> {
  if (copy && variesByDay(context.plan, node.name) && copy.date !== context.plan.date) {
    throw new OnefoldError(
      "io",
      `${outage} Its last copy is for ${copy.date}, and cannot stand in for ${context.plan.date}.`,
    );
  }
  if (!copy)
    throw new OnefoldError("io", `${outage} There is no copy of this source, as it is now defined, to use instead.`);
  await carryCopy(node, context);
  const { table, rows, takenAt } = copy;
  const message = `Using the last good copy, which is ${ageOf(takenAt)} old (${takenAt}). ${outage}`;
  context.warn({ code: "stale", table: node.name, message, count: rows, samples: [{ takenAt }] });
  const produced = await typeRows({ table, read: rows, rejects: [] }, node, context);
  return withoutDeleted({ ...produced, figures: { ...produced.figures, stale: true } }, node, context);
}

/** Reads a source that keeps a copy between runs: an incremental one, or one with `onUnreachable: useLast`. */
export async function readWithCopy(read: SourceReader, node: SourceNode, context: RunContext): Promise<Produced> {
  const { incremental, onUnreachable } = node.spec;
  if (incremental) requireIncremental(node);
  const copy = await findCopy(node, context);
  try {
    return await (incremental ? readIncremental(read, node, context, copy) : readWhole(read, node, context));
  } catch (error) {
    if (onUnreachable !== "useLast" || !isUnreachable(error) || !context.state || context.signal.aborted) throw error;
    return useLast(messageOf(error), copy, node, context);
  }
}
