import { existsSync, mkdirSync } from "node:fs";
import { OnefoldError, within } from "../core/errors.js";
import type { Plan } from "../core/plan.js";
import type { Json, Summary } from "../core/summary.js";
import { inTransaction, openStore, prepareStore, type Store } from "../store/database.js";
import { flushTree } from "../store/flush.js";
import { removeTemporaries } from "../store/leftovers.js";
import { takeRunLock } from "../store/lock.js";
import { pruneRuns } from "../store/prune.js";
import { runFolder } from "../store/run-folder.js";
import * as runs from "../store/runs.js";
import { makePrivateFolder, runsFolder } from "../store/state-folder.js";
import type { RunState } from "../tables/context.js";
import type { ContextOptions } from "./context.js";
import { keptRun } from "./kept-run.js";
import type { Ledger } from "./ledger.js";
import { type Fingerprint, isSameInput, markInputs, markOutputs, type WatchedInputs } from "./rerun/fingerprint.js";
import { planReuse, type Reuse, takeOver } from "./rerun/reuse.js";

/** Progress is saved at most this often, so a short run does not wait on the disk for it. */
const PROGRESS_MS = 200;

/** For upkeep, whose failure must not change how the run ends: the next run does it again. */
function attempt(work: () => void): void {
  try {
    work();
  } catch {}
}

/** One run's dealings with the store: the lock, its history entry and its commit. */
export class StatefulRun {
  readonly state: RunState;
  /** The run before this one, however it ended. */
  readonly last?: Summary;
  readonly #plan: Plan;
  readonly #ledger: Ledger;
  readonly #unlock: () => void;
  readonly #commitWrites: (() => void)[] = [];
  #inputs?: WatchedInputs;
  #progressTimer?: NodeJS.Timeout;

  constructor(plan: Plan, ledger: Ledger) {
    const stateFolder = plan.state as string;
    this.#plan = plan;
    this.#ledger = ledger;
    prepareStore(stateFolder);
    this.#unlock = takeRunLock(stateFolder);
    let store: Store | undefined;
    try {
      store = openStore(stateFolder);
      this.last = runs.settleLastRun(store);
      this.state = this.#begin(store);
    } catch (error) {
      store?.database.close();
      this.#unlock();
      throw error;
    }
    ledger.listen(() => {
      this.#progressTimer ??= setTimeout(() => this.saveProgress(), PROGRESS_MS).unref();
    });
  }

  #begin(store: Store): RunState {
    const current = runs.currentRun(store);
    const previous = keptRun(store, current);
    if (current && !previous && this.#plan.nodes.some(({ kind }) => kind === "resolve")) {
      throw new OnefoldError(
        "io",
        `${runFolder(store.folder, current.run as number)} is missing, and it held the entity ids. Restore it from a backup, or delete ${store.folder} to start over with new ids and no decisions.`,
      );
    }
    const [dayRun] = this.#plan.date ? runs.latestDays(store, 1, this.#plan.date) : [];
    const previousDay = dayRun === undefined ? undefined : keptRun(store, runs.findRun(store, dayRun));
    if (!existsSync(runsFolder(store.folder))) makePrivateFolder(runsFolder(store.folder));
    const run = runs.startRun(store, this.#ledger.summary);
    this.#ledger.summary.run = run;
    const folder = runFolder(store.folder, run);
    mkdirSync(folder);
    return { store, run, folder, previous, previousDay, atCommit: (write) => void this.#commitWrites.push(write) };
  }

  saveProgress(): void {
    clearTimeout(this.#progressTimer);
    this.#progressTimer = undefined;
    attempt(() => runs.updateRun(this.state.store, this.#ledger.summary));
  }

  /** Marks the inputs, and takes over the last run's tables if they would come out the same. */
  async reuse({ fullRefresh, signal }: ContextOptions): Promise<Reuse | undefined> {
    const { store, previous, folder } = this.state;
    const earlier = runs.currentFingerprint<Fingerprint>(store);
    this.#inputs = await markInputs(this.#plan, store, earlier, signal);
    if (fullRefresh || !previous || !earlier || !this.#inputs || !isSameInput(this.#inputs, earlier)) return undefined;
    const reuse = await planReuse(this.#plan, previous, earlier);
    if (reuse) takeOver(reuse, folder, this.#ledger);
    return reuse;
  }

  /** Publishes what an earlier run committed to before it was cut off, and removes what killed runs left about. */
  async recover(finish: (notes: Json) => Promise<void>): Promise<void> {
    const { store, run } = this.state;
    const unpublished = runs.unpublishedRun(store);
    if (unpublished) {
      const { error: _error, ...summary } = unpublished.summary;
      await within(`Run ${summary.run} still has outputs to publish`, () => finish(unpublished.notes));
      const message = `This run stopped after its commit, and run ${run} published its outputs.`;
      const late = {
        code: "interrupted",
        table: summary.outputs[0]?.from ?? "",
        message,
        count: 1,
        samples: [],
        once: true,
      };
      runs.markPublished(store, { ...summary, status: "succeeded", warnings: [...summary.warnings, late] });
    }
    removeTemporaries(runsFolder(store.folder));
  }

  /** Makes this run current, once all that it relies on is safely on the disk. Then it publishes, come what may. */
  async commit(notes: Json, publish: () => Promise<void>): Promise<void> {
    const { store, folder } = this.state;
    const { summary } = this.#ledger;
    const [, heldStill] = await Promise.all([flushTree(folder), this.#inputs?.heldStill()]);
    inTransaction(store, () => {
      runs.commitRun(store, { ...summary, committed: true }, notes);
      for (const write of this.#commitWrites) write();
    });
    summary.committed = true;
    await publish();
    const { settings, files } = this.#inputs ?? {};
    const fingerprint = heldStill ? { settings, files, outputs: await markOutputs(this.#plan) } : undefined;
    runs.markPublished(store, this.#ledger.close(), fingerprint);
  }

  /** Records how the run ended, tidies up and lets go of the lock. */
  close(): void {
    const { store } = this.state;
    clearTimeout(this.#progressTimer);
    // Pruning comes first, because on a full disk it makes room for the record.
    attempt(() => pruneRuns(store, this.#plan.pipeline.keepRuns));
    attempt(() => runs.unpublishedRun(store) || removeTemporaries(runsFolder(store.folder)));
    attempt(() => runs.updateRun(store, this.#ledger.summary));
    store.database.close();
    this.#unlock();
  }
}
