import { join } from "node:path";
import type { Plan } from "../core/plan.js";
import { LocalEngine } from "../engines/duckdb/engine.js";
import { type Resources, resourcesOf } from "../engines/resources.js";
import { makeScratch, removeScratch } from "../store/leftovers.js";
import type { RunContext, RunFlags, RunState } from "../tables/context.js";
import type { Catalog } from "./catalog.js";
import type { Ledger } from "./ledger.js";

export interface ContextOptions extends RunFlags, Partial<Resources> {
  readonly signal?: AbortSignal;
}

export interface ContextParts {
  readonly plan: Plan;
  readonly options: ContextOptions;
  readonly catalog: Catalog;
  readonly ledger: Ledger;
  readonly state?: RunState;
  readonly checking: boolean;
}

/** Opens the engines and a scratch folder for as long as `work` takes. */
export async function withContext<T>(parts: ContextParts, work: (context: RunContext) => Promise<T>): Promise<T> {
  const { plan, options, catalog, ledger, state, checking } = parts;
  const { signal = new AbortController().signal } = options;
  const resources = resourcesOf(options);
  const scratch = makeScratch();
  let local: LocalEngine | undefined;
  try {
    local = await LocalEngine.open({ spillFolder: join(scratch, "spill"), timezone: plan.timezone, resources, signal });
    const read = new Set([...plan.nodes.flatMap(({ inputs }) => inputs), ...plan.outputs.map(({ from }) => from)]);
    return await work({
      plan,
      engine: local,
      local,
      scratch,
      resources,
      signal,
      flags: options,
      state,
      checking,
      isRead: (table) => read.has(table),
      table: (name) => catalog.table(name),
      warn: (finding) => ledger.note("warnings", finding),
    });
  } finally {
    await local?.close();
    removeScratch(scratch);
  }
}
