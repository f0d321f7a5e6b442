import type { Summary } from "../core/summary.js";
import type { Store } from "../store/database.js";
import { readManifest, runFolder } from "../store/run-folder.js";
import type { KeptRun } from "../tables/context.js";

/** A run with its data, unless that has been pruned. */
export function keptRun(store: Store, summary: Summary | undefined): KeptRun | undefined {
  if (!summary) return undefined;
  const folder = runFolder(store.folder, summary.run as number);
  const manifest = readManifest(folder);
  return manifest && { summary, folder, manifest };
}
