import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { rm } from "node:fs/promises";
import { join, relative } from "node:path";
import { OnefoldError, toOnefoldError, within } from "../../core/errors.js";
import type { OutputSpec } from "../../core/pipeline/schema.js";
import { listed } from "../../core/words.js";
import { type Address, labelOf, parseAddress } from "../../engines/postgres/address.js";
import { type FoundTable, findTable } from "../../engines/postgres/find-table.js";
import { Session, type SessionOptions } from "../../engines/postgres/session.js";
import type { RunContext } from "../../tables/context.js";
import type { Destination, OutputJob, Staged } from "../destination.js";
import { applyLoads, isAppend, type Load, requireRights } from "./load.js";
import { planLoad } from "./plan-load.js";
import { hasCommitted, writeReceipt } from "./receipt.js";
import { inReferenceOrder } from "./references.js";

/** The loads into one database, which share a transaction. Its files are deleted once it has committed. */
type Batch = {
  database: string;
  /** Where its files are, from the state folder. */
  folder: string;
  receipt: string;
  loads: Load[];
};

const addressOf = ({ postgres }: Pick<OutputSpec, "postgres">): Address => parseAddress(postgres?.url as string);

const optionsOf = ({ plan, signal }: RunContext): SessionOptions => ({ timezone: plan.timezone, signal });

/** Tells connections apart, and stays the same when a password changes. */
function databaseOf(address: Address): string {
  return createHash("sha256")
    .update(JSON.stringify([labelOf(address), address.user, address.options]))
    .digest("hex");
}

function pathIn({ folder }: Batch, { plan }: RunContext): (file: string) => string {
  return (file) => join(plan.state ?? "", folder, file);
}

/** The receipt goes first: a batch without one is done with. */
async function removeFiles(batch: Batch, context: RunContext): Promise<void> {
  const files = [batch.receipt, ...batch.loads.map(({ file }) => file)];
  for (const path of files.map(pathIn(batch, context))) await rm(path, { force: true });
}

async function refuseSourceTable(session: Session, address: Address, load: Load, context: RunContext): Promise<void> {
  if (load.create) return;
  for (const [name, { postgres }] of Object.entries(context.plan.pipeline.sources)) {
    const from = postgres?.table && parseAddress(postgres.url);
    if (!from || labelOf(from) !== labelOf(address)) continue;
    const findSource = (reader: Session): Promise<FoundTable | undefined> =>
      findTable(reader, postgres.table as string);
    // Another user, such as one who may only read, can have another search path.
    const source = await (databaseOf(from) === databaseOf(address)
      ? findSource(session)
      : Session.use(from, "read", optionsOf(context), findSource));
    if (source?.id !== (await findTable(session, load.label))?.id) continue;
    throw new OnefoldError("usage", `the table is also the source ${name}. Write to another table.`);
  }
}

function check(job: OutputJob, context: RunContext): Promise<void> {
  const address = addressOf(job.spec);
  return within(job.spec.postgres?.table as string, () =>
    Session.use(address, "read", optionsOf(context), async (session) => {
      const { load } = await planLoad(job, "", session, context);
      await refuseSourceTable(session, address, load, context);
      await requireRights(session, load);
    }),
  );
}

async function spool(rows: string, path: string, { local }: RunContext): Promise<void> {
  // Quotes keep empty text from reading as null, and a lone \. from ending the data.
  const options = "FORMAT csv, HEADER false, FORCE_QUOTE *, COMPRESSION none, USE_TMP_FILE false";
  await local.execute(`COPY (${rows}) TO ${local.dialect.literal(path)} (${options})`);
}

async function stageBatch(
  session: Session,
  batch: Batch,
  jobs: readonly OutputJob[],
  context: RunContext,
): Promise<void> {
  const address = addressOf(jobs[0].spec);
  const pathOf = pathIn(batch, context);
  for (const [at, job] of jobs.entries()) {
    await within(job.spec.postgres?.table as string, async () => {
      const { load, rows } = await planLoad(job, `${batch.receipt}.${at}.csv`, session, context);
      await refuseSourceTable(session, address, load, context);
      batch.loads.push(load);
      await spool(rows, pathOf(load.file), context);
    });
  }
  batch.loads = await inReferenceOrder(session, batch.loads);
  await applyLoads(session, batch.loads, pathOf);
  if (context.state) await writeReceipt(session, address, optionsOf(context), pathOf(batch.receipt));
}

async function stage(jobs: readonly OutputJob[], context: RunContext): Promise<Staged> {
  const { plan, state, scratch } = context;
  const databases = jobs.map(({ spec }) => databaseOf(addressOf(spec)));
  const folder = state ? relative(plan.state as string, state.folder) : scratch;
  const begun: { batch: Batch; session: Session }[] = [];
  const close = (): Promise<unknown> => Promise.all(begun.map(({ session }) => session.close()));
  const discard = async (): Promise<void> => {
    await close();
    for (const { batch } of begun) await removeFiles(batch, context);
  };
  try {
    for (const database of new Set(databases)) {
      const own = jobs.filter((_, at) => databases[at] === database);
      const batch: Batch = { database, folder, receipt: `postgres-${begun.length}`, loads: [] };
      const session = await Session.begin(addressOf(own[0].spec), "write", optionsOf(context));
      begun.push({ batch, session });
      await stageBatch(session, batch, own, context);
    }
  } catch (error) {
    await discard();
    throw error;
  }
  return {
    figures: jobs.map(({ spec, table }) => ({ from: spec.from, to: spec.postgres?.table as string, rows: table.rows })),
    note: begun.map(({ batch }) => batch),
    async publish(): Promise<void> {
      try {
        for (const { batch, session } of begun) {
          await session.commit();
          await removeFiles(batch, context);
        }
      } finally {
        await close();
      }
    },
    discard,
  };
}

async function finishBatch(batch: Batch, address: Address, context: RunContext): Promise<void> {
  const pathOf = pathIn(batch, context);
  await Session.use(address, "write", optionsOf(context), async (session) => {
    const committed = await hasCommitted(session, pathOf(batch.receipt), context.signal);
    if (committed) return;
    if (committed === undefined && batch.loads.some(isAppend)) {
      throw new OnefoldError("io", "The server no longer knows whether the rows were appended. Look in the table.");
    }
    await applyLoads(session, batch.loads, pathOf);
    await writeReceipt(session, address, optionsOf(context), pathOf(batch.receipt));
    await session.commit();
  });
  await removeFiles(batch, context);
}

async function finish(batches: readonly Batch[], context: RunContext): Promise<void> {
  const addresses = context.plan.outputs.filter(({ postgres }) => postgres).map(addressOf);
  for (const batch of batches) {
    const receipt = pathIn(batch, context)(batch.receipt);
    if (!existsSync(receipt)) continue;
    try {
      const address = addresses.find((each) => databaseOf(each) === batch.database);
      if (!address) throw new OnefoldError("usage", "No output names its database and user now. Put the url back.");
      await finishBatch(batch, address, context);
    } catch (error) {
      const { code, message } = toOnefoldError(error);
      const tables = listed(batch.loads.map(({ label }) => label));
      const remedy = `To give that load up instead, delete ${receipt}.`;
      throw new OnefoldError(code, `An earlier run's load into ${tables} is unfinished. ${message} ${remedy}`);
    }
  }
}

/**
 * Staging loads the rows in a transaction that stays open, so publishing is one commit. Until then the rows also
 * wait in the run's folder, from which `finish` loads them again if the transaction was lost.
 */
export const postgresDestination: Destination = {
  stage,
  check,
  finish: (note, context) => finish(note as Batch[], context),
};
