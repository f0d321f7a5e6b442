import type { ResolveSpec } from "../../core/pipeline/step-schema.js";
import type { MatcherJob } from "../../engines/matcher.js";
import type { RunContext } from "../../tables/context.js";
import { settingsOf } from "../records/settings.js";
import type { Decided } from "./decided.js";
import type { Entities } from "./entities.js";
import { planGolden } from "./golden/plan-golden.js";
import { survive, withVerdicts } from "./golden/survive.js";
import { firstIds, followIds } from "./ids/assign-ids.js";
import type { PastTables } from "./ids/read-past.js";
import type { Inputs } from "./read-inputs.js";
import { sourcesThrough } from "./routes.js";

interface Request {
  readonly step: string;
  readonly spec: ResolveSpec;
  readonly run: number;
  readonly inputs: Inputs;
  readonly decided: Decided;
  readonly past?: PastTables;
}

/** The sources of a table that has no duplicates share one index, so that the matcher keeps them all apart. */
function indexSources(spec: ResolveSpec, inputs: Inputs): { sources: MatcherJob["sources"]; distinct: number[] } {
  const indexes = new Map(inputs.sources.map(({ name }, at) => [name, at]));
  const groups = (spec.distinct ?? []).map((table) => sourcesThrough(table, inputs.routes, "distinct"));
  for (const group of groups.toSorted((a, b) => a.length - b.length)) {
    for (const source of group) indexes.set(source, indexes.get(group[0]) as number);
  }
  return {
    sources: [...indexes].map(([name, index]) => ({ name, index })),
    distinct: [...new Set(groups.map(([source]) => indexes.get(source) as number))],
  };
}

/** Clusters the records, then chooses golden values and ids side by side. */
export async function findEntities(request: Request, context: RunContext): Promise<Entities> {
  const { step, spec, run, inputs, decided, past } = request;
  const { engine, plan, resources, signal, state } = context;
  const { sources, distinct } = indexSources(spec, inputs);
  const settings = settingsOf(inputs, { ...spec, distinct, country: plan.pipeline.country }, "mergeAt");
  const { survivors, ballots } = planGolden(spec, inputs, settings, engine.dialect);
  const matcher = await engine.matcher();
  const resolved = await matcher.resolve({
    values: inputs.table,
    names: inputs.names,
    sources,
    settings,
    decisions: decided.pairs,
    ballots,
    keep: state !== undefined,
    threads: resources.threads,
    signal,
  });

  const members = withVerdicts(inputs.table.relation, resolved.verdicts);
  const named = withVerdicts(inputs.names.relation, resolved.verdicts);
  const withWinners = state !== undefined || context.isRead(`${step}.provenance`);
  const [survived, ids] = await Promise.all([
    survive(engine, { members, survivors, pins: decided.pins, withWinners }),
    past ? followIds(engine, { step, run, named }, past) : firstIds(engine, { step, run, named }),
  ]);
  return { engine, inputs, resolved, named, members, survivors, survived, ids };
}
