import { mkdirSync } from "node:fs";
import type { Summary } from "../core/summary.js";
import { finishOutputs, type StagedOutputs } from "../outputs/stage-outputs.js";
import { openStore } from "../store/database.js";
import { takeRunLock } from "../store/lock.js";
import { readManifest, runFolder } from "../store/run-folder.js";
import { commitRun, currentRun, markPublished, startRun, unpublishedRun, updateRun } from "../store/runs.js";
import type { RunContext, RunState } from "../tables/context.js";
import type { Catalog } from "./catalog.js";
import { keepTables } from "./keep-tables.js";
import type { Ledger } from "./ledger.js";

/** One run's dealings with the store: the lock, its history entry and its commit. */
export class StatefulRun {
  readonly state: RunState;
  readonly #ledger: Ledger;
  readonly #unlock: () => void;
  #committed = false;

  constructor(stateFolder: string, ledger: Ledger) {
    const store = openStore(stateFolder);
    try {
      this.#unlock = takeRunLock(stateFolder);
    } catch (error) {
      store.database.close();
      throw error;
    }
    const summary = currentRun(store);
    const previousFolder = summary && runFolder(stateFolder, summary.run as number);
    const manifest = previousFolder && readManifest(previousFolder);
    const run = startRun(store, ledger.summary);
    const folder = runFolder(stateFolder, run);
    mkdirSync(folder, { recursive: true });
    ledger.summary.run = run;
    ledger.listen((_task, soFar) => updateRun(store, soFar));
    this.#ledger = ledger;
    this.state = { store, run, folder, previous: manifest ? { summary, folder: previousFolder, manifest } : undefined };
  }

  /** Publishes what an earlier run committed to before it was cut off. */
  async finishInterrupted(context: RunContext): Promise<void> {
    const interrupted = unpublishedRun(this.state.store);
    if (!interrupted) return;
    await finishOutputs(interrupted.notes, context);
    markPublished(this.state.store, interrupted.summary);
  }

  keep(catalog: Catalog, context: RunContext): Promise<void> {
    return keepTables(catalog, this.state.folder, context);
  }

  /** Makes this run current, then publishes its outputs. */
  async commit(staged: StagedOutputs): Promise<void> {
    const { store } = this.state;
    commitRun(store, this.#ledger.close(), staged.note);
    this.#committed = true;
    await staged.publish();
    markPublished(store, this.#ledger.close());
  }

  get committed(): boolean {
    return this.#committed;
  }

  close(summary: Summary): void {
    try {
      if (!this.#committed) updateRun(this.state.store, summary);
    } finally {
      this.state.store.database.close();
      this.#unlock();
    }
  }
}
