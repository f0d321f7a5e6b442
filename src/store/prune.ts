import { existsSync, readdirSync, rmSync } from "node:fs";
import type { Finding, Summary } from "../core/summary.js";
import type { Store } from "./database.js";
import { manifestPath, runFolder } from "./run-folder.js";
import { currentRun, findRun, latestDays, updateRun } from "./runs.js";
import { runsFolder } from "./state-folder.js";

const DEFAULT_KEEP_RUNS = 10;

/** Sample rows stand on a message's indented lines. */
const withoutSampleLines = (message: string): string => message.replace(/:?(\n {2}.*)+/g, "");

/** Sample rows are data too, so they leave the history with the rest of the run's data. */
function withoutSamples(summary: Summary): Summary {
  const bare = (finding: Finding): Finding => ({
    ...finding,
    message: withoutSampleLines(finding.message),
    samples: [],
  });
  return {
    ...summary,
    violations: summary.violations.map(bare),
    warnings: summary.warnings.map(bare),
    tasks: summary.tasks.map((task) => ({ ...task, error: task.error && withoutSampleLines(task.error) })),
    error: summary.error && { ...summary.error, message: withoutSampleLines(summary.error.message) },
  };
}

/**
 * Deletes the folders of all but the newest runs, and those that a run left unfinished. The caller holds the lock.
 * The current run's stays, as it has the ids and their history; so does the latest business day's, for the guards.
 */
export function pruneRuns(store: Store, keepRuns: number = DEFAULT_KEEP_RUNS): void {
  const runs = readdirSync(runsFolder(store.folder))
    .filter((name) => /^\d+$/.test(name))
    .map(Number)
    .sort((a, b) => b - a);
  const finished = runs.filter((run) => existsSync(manifestPath(runFolder(store.folder, run))));
  const kept = new Set([...finished.slice(0, keepRuns), currentRun(store)?.run, ...latestDays(store, 1)]);
  for (const run of runs.filter((each) => !kept.has(each))) {
    const folder = runFolder(store.folder, run);
    const summary = findRun(store, run);
    if (!summary) continue;
    if (finished.includes(run)) updateRun(store, withoutSamples(summary));
    // The manifest goes first, so that no reader takes a half-deleted folder for a whole one.
    rmSync(manifestPath(folder), { force: true });
    rmSync(folder, { recursive: true, force: true });
  }
}
