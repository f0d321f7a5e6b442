import { resolve } from "node:path";
import { addDays, dateIn, requireDate, requireTimezone } from "./business-day.js";
import { OnefoldError } from "./errors.js";
import { graphOf, type PlanNode, requireTableName, tableNamesOf } from "./graph.js";
import { type Environment, interpolate } from "./pipeline/interpolate.js";
import type { OutputSpec, Pipeline } from "./pipeline/schema.js";
import { validatePipeline } from "./pipeline/validate.js";
import { Secrets } from "./secrets.js";

/** A checked pipeline, ready to run on one business day. */
export interface Plan {
  readonly name: string;
  /** The pipeline with `${NAME}` and `{date}` filled in. It holds secrets, so it is never stored. */
  readonly pipeline: Pipeline;
  /** The pipeline as written, for telling which settings hold `{date}`. */
  readonly template: Pipeline;
  /** The absolute folder where relative paths start. */
  readonly folder: string;
  /** The absolute state folder, unless the pipeline keeps none. */
  readonly state?: string;
  readonly timezone: string;
  /** The business day, when the pipeline uses `day`, `{date}` or `replaceDay`. */
  readonly date?: string;
  readonly nodes: readonly PlanNode[];
  readonly outputs: readonly OutputSpec[];
  readonly secrets: Secrets;
}

export interface PlanOptions {
  readonly date?: string;
  readonly env?: Environment;
  readonly now?: Date;
}

const DEFAULT_NAME = "pipeline";

function unavailableDate(): never {
  throw new OnefoldError("usage", "folder, state and timezone cannot use {date}: they are the same on every day.");
}

/** Where a pipeline lives. This needs none of its credentials, so reading a past run does not either. */
export function placeOf(
  { name = DEFAULT_NAME, folder = ".", state, timezone = "UTC" }: Pipeline,
  env: Environment = process.env,
): Pick<Plan, "name" | "folder" | "state" | "timezone"> {
  const place = interpolate({ name, folder, state, timezone }, { env, secrets: new Secrets(), date: unavailableDate });
  return {
    name: place.name,
    folder: resolve(place.folder),
    state: place.state && resolve(place.folder, place.state),
    timezone: requireTimezone(place.timezone),
  };
}

export function planOf(written: Pipeline, { date, env = process.env, now = new Date() }: PlanOptions = {}): Plan {
  const template = validatePipeline(written);
  if (Object.keys(template.sources).length === 0) throw new OnefoldError("usage", "sources is empty. Add a source.");
  const place = placeOf(template, env);
  const given = date === undefined ? undefined : requireDate(date, "The business day");

  let businessDay: string | undefined;
  const useDay = (): string => {
    businessDay ??= given ?? addDays(dateIn(place.timezone, now), -1);
    return businessDay;
  };
  const secrets = new Secrets();
  const pipeline = interpolate(template, { env, secrets, date: useDay });
  const outputs = pipeline.outputs ?? [];
  const byDay = Object.values(pipeline.sources).some(({ day }) => day !== undefined);
  if (byDay || outputs.some(({ mode }) => mode === "replaceDay")) useDay();

  const nodes = graphOf(pipeline);
  const known = nodes.flatMap(tableNamesOf);
  for (const [position, { from }] of outputs.entries()) requireTableName(from, known, `outputs.${position}`);
  return { ...place, pipeline, template, date: businessDay, nodes, outputs, secrets };
}
