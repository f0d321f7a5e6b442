import { OnefoldError } from "../../../core/errors.js";
import type { ResolveSpec } from "../../../core/pipeline/step-schema.js";
import { toList } from "../../../core/pipeline/table-keys.js";
import type { Plan } from "../../../core/plan.js";
import { listed, suggest } from "../../../core/words.js";
import { type KeptIds, readKeptIds, stepsWithIds } from "../../../store/kept-ids.js";
import type { RunContext } from "../../../tables/context.js";
import type { Inputs } from "../read-inputs.js";

/** Where a resolve step's ids were last kept. */
export interface Past extends KeptIds {
  readonly folder: string;
  /** The step's name at the time. */
  readonly step: string;
  /** Sources' names at the time, and their names now. */
  readonly renames: ReadonlyMap<string, string>;
}

export function keyedSources({ sources }: Inputs, plan: Plan): KeptIds["sources"] {
  return sources.map(({ name, keyed }) => ({
    name,
    key: keyed ? toList(plan.nodes.find((node) => node.name === name)?.spec.key) : [],
  }));
}

/** The name that the step's ids are kept under, or nothing for a step that starts afresh. */
function formerName(name: string, { formerly }: ResolveSpec, kept: readonly string[], plan: Plan): string | undefined {
  if (kept.includes(name)) return name;
  const steps = plan.pipeline.steps ?? {};
  const idle = kept.filter((step) => !steps[step]?.resolve);
  if (formerly) {
    const rival = Object.keys(steps).find((step) => step !== name && steps[step].resolve?.formerly === formerly);
    if (rival || steps[formerly]?.resolve) {
      throw new OnefoldError(
        "usage",
        `formerly names ${formerly}, whose ids ${rival ?? formerly} uses. Two steps cannot share them.`,
      );
    }
    if (idle.includes(formerly)) return formerly;
    if (idle.length === 0) return undefined;
    throw new OnefoldError(
      "usage",
      `formerly names ${formerly}, which has no ids. ${suggest(formerly, idle, "earlier steps")}`,
    );
  }
  const unclaimed = idle.filter((step) => !Object.values(steps).some(({ resolve }) => resolve?.formerly === step));
  if (formerly === false || unclaimed.length === 0) return undefined;
  throw new OnefoldError(
    "usage",
    `this step has no entity ids yet, and the store has those of ${listed(unclaimed)}, which the pipeline has lost.\n` +
      `If the step was renamed, add "formerly: ${unclaimed[0]}" under resolve to keep its ids and decisions. If it is new, add "formerly: false".`,
  );
}

/** A setting that has done its work is passed over, so it can stay in the pipeline. */
function sourceRenames(spec: ResolveSpec, before: readonly string[], now: readonly string[]): Map<string, string> {
  const due = Object.entries(spec.renamed ?? {}).filter(
    ([old, name]) => before.includes(old) && !before.includes(name),
  );
  for (const [old, name] of due) {
    if (!now.includes(name)) {
      throw new OnefoldError(
        "usage",
        `renamed gives ${old} the name ${name}, which this step does not read. ${suggest(name, now, "sources")}`,
      );
    }
    if (due.some((other) => other[0] !== old && other[1] === name)) {
      throw new OnefoldError(
        "usage",
        `renamed gives two sources the name ${name}. Their keys could clash, so list one under removed.`,
      );
    }
  }
  const renames = new Map(due);
  const lost = before.find((name) => !now.includes(name) && !renames.has(name) && !spec.removed?.includes(name));
  if (lost === undefined) return renames;
  const newcomer = now.find((name) => !before.includes(name) && ![...renames.values()].includes(name)) ?? "NEW_NAME";
  throw new OnefoldError(
    "usage",
    `the last run had records of ${lost}, which this step no longer reads.\n` +
      `If it was renamed, add "renamed: { ${lost}: ${newcomer} }" under resolve to keep its ids and decisions. If it has gone for good, add "removed: [${lost}]".`,
  );
}

/** Finds the step's ids in the last run. A step or source that has gone missing stops the run until it is explained. */
export function findPast(
  name: string,
  spec: ResolveSpec,
  inputs: Inputs,
  { state, plan }: RunContext,
): Past | undefined {
  const folder = state?.previous?.folder;
  const step = folder && formerName(name, spec, stepsWithIds(folder), plan);
  if (!folder || !step) return undefined;
  const kept = readKeptIds(folder, step);
  const [before, now] = [kept.sources, inputs.sources].map((sources) => sources.map((source) => source.name));
  return { ...kept, folder, step, renames: sourceRenames(spec, before, now) };
}
