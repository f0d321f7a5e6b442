import { join } from "node:path";
import type { Plan } from "../core/plan.js";
import { LocalEngine } from "../engines/duckdb/engine.js";
import { type Resources, resourcesOf } from "../engines/resources.js";
import type { SparkEngine } from "../engines/spark/engine.js";
import { makeScratch, noteTemporary, removeScratch } from "../store/leftovers.js";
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

/** Beside a cluster, the local engine only passes rows through, so it spills early. Each thread needs its own room. */
const BESIDE_CLUSTER: Resources = { threads: 2, memoryBytes: 512 * 2 ** 20 };

/** Opens the engines and a scratch folder for as long as `work` takes. */
export async function withContext<T>(parts: ContextParts, work: (context: RunContext) => Promise<T>): Promise<T> {
  const { plan, options, catalog, ledger, state, checking } = parts;
  const { signal = new AbortController().signal } = options;
  const spark = plan.pipeline.engine?.spark;
  const usual: Partial<Resources> = spark ? BESIDE_CLUSTER : {};
  const { threads = usual.threads, memoryBytes = usual.memoryBytes } = options;
  const resources = resourcesOf({ threads, memoryBytes });
  const scratch = makeScratch();
  let local: LocalEngine | undefined;
  let cluster: SparkEngine | undefined;
  try {
    local = await LocalEngine.open({ spillFolder: join(scratch, "spill"), timezone: plan.timezone, resources, signal });
    if (spark) {
      const { SparkEngine } = await import("../engines/spark/engine.js");
      cluster = new SparkEngine(local, { ...spark, folder: plan.folder, timezone: plan.timezone, signal });
      noteTemporary(scratch, cluster.staging.folder);
      await cluster.open();
    }
    const read = new Set([...plan.nodes.flatMap(({ inputs }) => inputs), ...plan.outputs.map(({ from }) => from)]);
    return await work({
      plan,
      engine: cluster ?? local,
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
    await cluster?.close();
    removeScratch(scratch);
  }
}
