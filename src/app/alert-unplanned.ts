import type { OnefoldError } from "../core/errors.js";
import type { Pipeline } from "../core/pipeline/schema.js";
import { type Plan, type PlanOptions, planOf } from "../core/plan.js";
import { Ledger } from "../runner/ledger.js";
import { Notifier } from "../runner/notify/notifier.js";

/** Alerts that a pipeline could not even be planned, provided that its `alerts` setting is sound by itself. */
export async function alertUnplanned(
  { name, alerts }: Pipeline,
  error: OnefoldError,
  { env }: PlanOptions,
): Promise<void> {
  let plan: Plan;
  try {
    plan = planOf({ name, alerts, sources: { none: { text: "" } } }, { env });
  } catch {
    return;
  }
  const ledger = new Ledger(plan);
  ledger.close(error);
  await new Notifier(plan, ledger).ended();
}
