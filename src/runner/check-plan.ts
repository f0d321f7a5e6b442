import { OnefoldError } from "../core/errors.js";
import type { Plan } from "../core/plan.js";
import { checkOutputFiles } from "../outputs/check-files.js";
import { checkOutputSettings } from "../outputs/check-settings.js";

function requireWebAddress(url: string | undefined, setting: string): void {
  if (url === undefined || (/^https?:\/\//i.test(url) && URL.canParse(url))) return;
  throw new OnefoldError("usage", `${setting} is not a web address. It must start with https:// or http://.`);
}

/** Refuses what is wrong with a pipeline whatever its data, before anything is read or written. */
export async function checkPlan(plan: Plan): Promise<void> {
  const { schedule, alerts, openLineage } = plan.pipeline;
  checkOutputSettings(plan);
  await checkOutputFiles(plan);
  requireWebAddress(alerts?.webhook, "alerts.webhook");
  requireWebAddress(openLineage?.url, "openLineage.url");
  if (schedule) (await import("../core/cron.js")).parseCron(schedule, plan.timezone);
}
