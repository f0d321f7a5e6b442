import { randomUUID } from "node:crypto";
import {
  accessSync,
  constants,
  existsSync,
  mkdirSync,
  readdirSync,
  renameSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { OnefoldError, within } from "../../core/errors.js";
import { toList } from "../../core/pipeline/table-keys.js";
import { countWhere, quoteName } from "../../core/sql.js";
import { type Column, type ColumnType, requireColumn } from "../../core/table.js";
import { countAll, type Engine } from "../../engines/engine.js";
import { flushFolder, flushTree } from "../../store/flush.js";
import { noteTemporary } from "../../store/leftovers.js";
import { runsFolder } from "../../store/state-folder.js";
import type { RunContext } from "../../tables/context.js";
import type { Destination, OutputJob } from "../destination.js";
import { replacementOf } from "./file-destination.js";
import { inheritAccess } from "./replace-file.js";

/** Marks a folder as one that Onefold wrote, and so may delete. Readers of Parquet pass over such a name. */
const MARK = "_onefold";

const FOLDER_TYPES: readonly ColumnType[] = ["text", "integer", "date", "boolean"];

type StagedFolder = { file: string; stagedName: string };

async function partitionColumns({ spec, table }: OutputJob, engine: Engine): Promise<Column[]> {
  const columns = [
    ...new Set(toList(spec.partitionBy).map((name) => requireColumn({ ...table, lineage: [] }, name, spec.from))),
  ];
  const unfit = columns.find(({ type }) => !FOLDER_TYPES.includes(type));
  if (unfit) {
    throw new OnefoldError(
      "usage",
      `partitionBy takes ${FOLDER_TYPES.join(", ")} columns, and ${unfit.name} is ${unfit.type}.`,
    );
  }
  if (columns.length === table.columns.length)
    throw new OnefoldError("usage", "partitionBy leaves no column for the files.");
  for (const { name } of columns.filter(({ type }) => type === "text")) {
    const { empty } = await countAll(engine, table.relation, { empty: countWhere(`${quoteName(name)} = ''`) });
    if (empty === 0) continue;
    throw new OnefoldError(
      "data",
      `${name} holds empty text, which a folder's name cannot tell from null. Make it null with add: { ${name}: "nullif(${name}, '')" }.`,
    );
  }
  return columns;
}

function requireReplaceable(target: string): void {
  const old = statSync(target, { throwIfNoEntry: false });
  if (!old) return;
  if (!old.isDirectory() || (readdirSync(target).length > 0 && !existsSync(join(target, MARK)))) {
    throw new OnefoldError(
      "io",
      "is there already, and is not a folder that partitionBy made. Move it, or write elsewhere.",
    );
  }
  accessSync(target, constants.W_OK);
}

async function stageFolder(job: OutputJob, output: StagedFolder, context: RunContext): Promise<void> {
  const { engine, state, scratch } = context;
  const replacement = replacementOf(output, context);
  const { staged, target } = replacement;
  const by = await partitionColumns(job, engine);
  requireReplaceable(target);
  mkdirSync(dirname(target), { recursive: true });
  noteTemporary(state ? runsFolder(state.store.folder) : scratch, staged);
  mkdirSync(staged);
  inheritAccess(replacement);
  await engine.writePartitions(job.table, by, staged);
  writeFileSync(join(staged, MARK), "Onefold replaces this whole folder on each run.\n");
  await flushTree(staged);
}

/** A folder cannot be renamed over another, so the old one steps aside first. Doing it twice is harmless. */
async function publish(outputs: readonly StagedFolder[], context: RunContext): Promise<void> {
  for (const output of outputs) {
    const { staged, target } = replacementOf(output, context);
    const aside = `${staged}.old`;
    if (existsSync(staged)) {
      await within(output.file, async () => requireReplaceable(target));
      if (existsSync(target)) renameSync(target, aside);
      renameSync(staged, target);
      await flushFolder(dirname(target));
    }
    await rm(aside, { recursive: true, force: true });
  }
}

/** Folders of Parquet files, as in `region=North/`. The jobs' tables are in the run's engine, which writes them. */
export const partitionsDestination: Destination = {
  async stage(jobs, context) {
    const outputs = jobs.map(({ spec }) => ({ file: spec.file as string, stagedName: `.onefold-${randomUUID()}.tmp` }));
    const discard = async (): Promise<void> => {
      for (const output of outputs) await rm(replacementOf(output, context).staged, { recursive: true, force: true });
    };
    try {
      for (const [at, job] of jobs.entries())
        await within(outputs[at].file, () => stageFolder(job, outputs[at], context));
    } catch (error) {
      await discard().catch(() => {});
      throw error;
    }
    const figures = jobs.map(({ spec, table }, at) => ({ from: spec.from, to: outputs[at].file, rows: table.rows }));
    return { figures, note: outputs, publish: () => publish(outputs, context), discard };
  },
  finish: (note, context) => publish(note as StagedFolder[], context),
};
