import { addDays, requireDate } from "../core/business-day.js";
import { dailyResolveStep, overwrittenOutputs } from "../core/daily.js";
import { OnefoldError, toOnefoldError } from "../core/errors.js";
import type { Pipeline } from "../core/pipeline/schema.js";
import { type Plan, planOf } from "../core/plan.js";
import type { RunResult } from "../runner/run-plan.js";
import { type RunOptions, run } from "./run.js";

export interface BackfillOptions extends Omit<RunOptions, "date"> {
  /** The first and the last business day, as YYYY-MM-DD. */
  readonly from: string;
  readonly to: string;
}

function refuseOverwriting(plan: Plan): void {
  const problems = overwrittenOutputs(plan).map((position) => {
    const { file, postgres } = plan.outputs[position];
    const advice = file ? `${file}. Put {date} in its name` : `the table ${postgres?.table}. Use mode: replaceDay`;
    return `outputs.${position}: each day would overwrite ${advice}.`;
  });
  if (problems.length > 0) throw new OnefoldError("usage", problems.join("\n"));
}

async function refuseRewinding(plan: Plan, from: string): Promise<void> {
  const step = dailyResolveStep(plan);
  if (!step) return;
  const [{ readStore }, { outlineRuns }] = await Promise.all([
    import("../store/database.js"),
    import("../store/runs.js"),
  ]);
  const later = readStore(plan.state, outlineRuns)?.findLast(({ committed, date }) => committed && date && date > from);
  if (!later) return;
  throw new OnefoldError(
    "usage",
    `${step} has issued entity ids for ${later.date}, and going back to ${from} would retire them. Backfill from a copy of the pipeline with its own state folder.`,
  );
}

/** Has `runDay` run each business day of a range in order, and stops at the first that fails. */
export async function forEachDay<Result>(
  pipeline: Pipeline,
  range: Pick<BackfillOptions, "from" | "to" | "env">,
  runDay: (date: string) => Promise<Result>,
): Promise<Result[]> {
  const [from, to] = [requireDate(range.from, "The first day"), requireDate(range.to, "The last day")];
  if (from > to) throw new OnefoldError("usage", `The first day, ${from}, comes after the last, ${to}.`);
  const plan = planOf(pipeline, { env: range.env, date: from });
  if (!plan.date) {
    throw new OnefoldError(
      "usage",
      "Every day would be the same, as the pipeline uses neither day nor {date}. Run it once instead.",
    );
  }
  refuseOverwriting(plan);
  await refuseRewinding(plan, from);

  const results: Result[] = [];
  for (let date = from; Date.parse(date) <= Date.parse(to); date = addDays(date, 1)) {
    try {
      results.push(await runDay(date));
    } catch (thrown) {
      const error = toOnefoldError(thrown);
      const done = date === from ? "" : " The days before it are published.";
      error.message += `\nThe backfill stopped at ${date}.${done} Go on with --from ${date} --to ${to}.`;
      throw error;
    }
  }
  return results;
}

/** Runs each business day from `from` to `to` as a run of its own. The first that fails ends it, and throws. */
export function backfill(pipeline: Pipeline, options: BackfillOptions): Promise<RunResult[]> {
  return forEachDay(pipeline, options, (date) => run(pipeline, { ...options, date }));
}
