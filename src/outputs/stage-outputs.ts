import { kindOf } from "../core/graph.js";
import { OUTPUT_KINDS, type OutputKind, type OutputSpec } from "../core/pipeline/schema.js";
import type { Json, Row } from "../core/summary.js";
import type { RunContext } from "../tables/context.js";
import type { Destination, OutputJob, Staged } from "./destination.js";
import { fileDestination } from "./file/file-destination.js";
import { collectRows } from "./rows.js";

type DestinationKind = Exclude<OutputKind, "rows"> | "partitions";

/** In the order of publishing: a database's commit can still fail, where a rename hardly can. */
const DESTINATIONS: Record<DestinationKind, () => Promise<Destination>> = {
  postgres: async () => (await import("./postgres/postgres-destination.js")).postgresDestination,
  partitions: async () => (await import("./file/partitions-destination.js")).partitionsDestination,
  file: async () => fileDestination,
};

export interface StagedOutputs extends Staged {
  readonly rows: Record<string, Row[]>;
}

async function jobOf(spec: OutputSpec, context: RunContext): Promise<OutputJob> {
  const held = await context.table(spec.from);
  const table = spec.partitionBy ? held : await context.engine.toLocal(held);
  // An empty JSON array tells of no columns, and no format can be written without one.
  const addsLineage = spec.lineage || table.columns.length === 0;
  return { spec, table: addsLineage ? { ...table, columns: [...table.columns, ...table.lineage] } : table };
}

function destinationOf(kind: string): Promise<Destination> {
  return DESTINATIONS[kind as DestinationKind]();
}

function kindOfJob({ spec }: OutputJob): string {
  return spec.partitionBy ? "partitions" : kindOf(spec, OUTPUT_KINDS);
}

/** Reaches every destination, and compares it with its output's columns. */
export async function checkOutputs(context: RunContext): Promise<void> {
  for (const job of await Promise.all(context.plan.outputs.map((spec) => jobOf(spec, context)))) {
    if (job.spec.rows) continue;
    const table = { ...job.table, relation: `(SELECT * FROM ${job.table.relation} LIMIT 0)`, rows: 0 };
    await (await destinationOf(kindOfJob(job))).check?.({ ...job, table }, context);
  }
}

/** Stages every output, or none. */
export async function stageOutputs(context: RunContext): Promise<StagedOutputs> {
  const jobs = await Promise.all(context.plan.outputs.map((spec) => jobOf(spec, context)));
  const jobsOf = (kind: string): OutputJob[] => jobs.filter((job) => kindOfJob(job) === kind);
  const rows: Record<string, Row[]> = {};
  for (const { spec, table } of jobsOf("rows")) rows[spec.from] = await collectRows(context.local, table);

  const staged = new Map<string, Staged>();
  const discard = async (): Promise<void> => {
    await Promise.allSettled([...staged.values()].map((each) => each.discard()));
  };
  try {
    for (const kind of Object.keys(DESTINATIONS).filter((each) => jobsOf(each).length > 0)) {
      staged.set(kind, await (await destinationOf(kind)).stage(jobsOf(kind), context));
    }
  } catch (error) {
    await discard();
    throw error;
  }
  return {
    rows,
    figures: [...staged.values()].flatMap(({ figures }) => figures),
    note: Object.fromEntries([...staged].map(([kind, { note }]) => [kind, note])),
    async publish(): Promise<void> {
      for (const each of staged.values()) await each.publish();
    },
    discard,
  };
}

/** Publishes what a run that was cut off after its commit left staged. */
export async function finishOutputs(notes: Json, context: RunContext): Promise<void> {
  for (const [kind, note] of Object.entries(notes as Record<string, Json>)) {
    await (await destinationOf(kind)).finish(note, context);
  }
}
