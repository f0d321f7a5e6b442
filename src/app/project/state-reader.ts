import { OnefoldError, toOnefoldError } from "../../core/errors.js";
import type { Summary } from "../../core/summary.js";
import { listed, suggest } from "../../core/words.js";
import { LocalEngine } from "../../engines/duckdb/engine.js";
import { openStore, type Store, storeIdentity } from "../../store/database.js";
import { readManifest, runFolder } from "../../store/run-folder.js";
import { currentRun } from "../../store/runs.js";
import { NotFoundError } from "./errors.js";
import { ResolvedRun } from "./resolved-run.js";

/** A pipeline's state folder, opened on first use. Where no run has made it yet, it stays unmade. */
export class StateReader {
  readonly name: string;
  readonly folder: string;
  readonly #calls = new Set<Promise<unknown>>();
  readonly #freeing = new Set<Promise<unknown>>();
  #open?: { readonly store: Store; readonly identity: bigint };
  #current?: { readonly store?: Store; readonly run?: number; readonly steps: readonly ResolvedRun[] };
  #engine?: Promise<LocalEngine>;
  #closed = false;

  constructor(name: string, folder: string) {
    this.name = name;
    this.folder = folder;
  }

  /** Runs one call of the project's. What it reads stays open until it ends. */
  async ask<Result>(work: () => Result | Promise<Result>): Promise<Result> {
    if (this.#closed) throw new OnefoldError("usage", `The project ${this.name} is closed.`);
    const call = (async () => work())();
    this.#calls.add(call);
    try {
      return await call;
    } catch (error) {
      throw toOnefoldError(error);
    } finally {
      this.#calls.delete(call);
    }
  }

  /** Like `ask`, about one resolve step. If a new run prunes the files under the call, it is put to the new run. */
  askStep<Result>(name: string | undefined, work: (run: ResolvedRun) => Promise<Result>): Promise<Result> {
    return this.ask(async () => {
      for (;;) {
        const run = this.step(name);
        try {
          return await work(run);
        } catch (error) {
          if (readManifest(run.folder) || this.step(name) === run) throw error;
        }
      }
    });
  }

  #freeAfterCalls(free: () => unknown): void {
    // The call that asks for this is not yet among the calls, and uses only what has taken the freed thing's place.
    const freeing = Promise.allSettled(this.#calls).then(free);
    this.#freeing.add(freeing);
    void Promise.allSettled([freeing]).then(() => this.#freeing.delete(freeing));
  }

  /** Follows the folder when it is deleted, or restored from a copy, while the project is open. */
  findStore(): Store | undefined {
    const identity = storeIdentity(this.folder);
    if (identity !== this.#open?.identity) {
      const gone = this.#open?.store;
      this.#open = identity === undefined ? undefined : { store: openStore(this.folder), identity };
      if (gone) this.#freeAfterCalls(() => gone.database.close());
    }
    return this.#open?.store;
  }

  store(): Store {
    const store = this.findStore();
    if (!store) throw new NotFoundError(`${this.name} has not run yet.`);
    return store;
  }

  /** The last run that committed. */
  current(): Summary {
    const summary = currentRun(this.store());
    if (!summary) throw new NotFoundError(`No run of ${this.name} has succeeded yet.`);
    return summary;
  }

  #openSteps(store: Store, run: number): ResolvedRun[] {
    const folder = runFolder(this.folder, run);
    const manifest = readManifest(folder);
    if (!manifest)
      throw new OnefoldError("io", `${folder}, which holds the current run, is gone. Restore it, or run again.`);
    return manifest.nodes
      .filter(({ kind }) => kind === "resolve")
      .map(({ name }) => new ResolvedRun(store, run, manifest, name));
  }

  /** The resolve steps of the current run. */
  steps(): readonly ResolvedRun[] {
    const store = this.findStore();
    const run = store && currentRun(store)?.run;
    const known = this.#current;
    if (known && known.store === store && known.run === run) return known.steps;
    const steps = store && run ? this.#openSteps(store, run) : [];
    this.#current = { store, run, steps };
    for (const gone of known?.steps ?? []) this.#freeAfterCalls(() => gone.close());
    return steps;
  }

  /** Like `askStep`, about a run that committed and has not been pruned. */
  askEarlier<Result>(
    summary: Summary,
    name: string | undefined,
    work: (run: ResolvedRun) => Promise<Result>,
  ): Promise<Result> {
    return this.ask(async () => {
      const run = summary.run as number;
      if (!summary.committed) throw new NotFoundError(`Run ${run} issued no entities: it did not commit.`);
      if (!readManifest(runFolder(this.folder, run)))
        throw new NotFoundError(`Run ${run} has been pruned. keepRuns sets how many runs keep their data.`);
      const step = this.step(name, this.#openSteps(this.store(), run));
      return work(step).finally(() => step.close());
    });
  }

  step(name?: string, steps: readonly ResolvedRun[] = this.steps()): ResolvedRun {
    const names = steps.map(({ step }) => step);
    if (steps.length === 0) throw new NotFoundError(`Run ${this.current().run} of ${this.name} has no resolve step.`);
    if (name === undefined && steps.length > 1) {
      throw new OnefoldError(
        "usage",
        `${this.name} has several resolve steps: ${listed(names)}. Name one with --step.`,
      );
    }
    const found = steps.find(({ step }) => step === (name ?? step));
    if (!found) throw new NotFoundError(`${name} is no resolve step. ${suggest(String(name), names, "resolve steps")}`);
    return found;
  }

  /** For reading kept tables. */
  engine(): Promise<LocalEngine> {
    this.#engine ??= LocalEngine.open();
    return this.#engine;
  }

  async close(): Promise<void> {
    this.#closed = true;
    await Promise.allSettled(this.#calls);
    await Promise.allSettled(this.#freeing);
    const [open, steps, engine] = [this.#open, this.#current?.steps ?? [], this.#engine];
    this.#open = this.#current = this.#engine = undefined;
    open?.store.database.close();
    await Promise.all([...steps.map((step) => step.close()), engine?.then((opened) => opened.close())]);
  }
}
