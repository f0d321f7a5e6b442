import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, rename, rm } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { OnefoldError, within } from "../../core/errors.js";
import { fileFormatOf } from "../../core/file-format.js";
import type { FileFormat } from "../../core/pipeline/source-schema.js";
import { inOrder } from "../../core/sql.js";
import type { OutputFigures } from "../../core/summary.js";
import { writeParquet } from "../../engines/duckdb/parquet.js";
import type { RunContext } from "../../tables/context.js";
import type { Destination, OutputJob } from "../destination.js";
import { delimitedWriter } from "./write-delimited.js";
import { writeJson, writeJsonLines } from "./write-json.js";
import type { FileWriter } from "./writer.js";

const WRITERS: Partial<Record<FileFormat, () => Promise<FileWriter>>> = {
  csv: async () => delimitedWriter(","),
  tsv: async () => delimitedWriter("\t"),
  json: async () => writeJson,
  jsonl: async () => writeJsonLines,
  parquet:
    async () =>
    async ({ table }, path, { local }) => ({ rows: await writeParquet(local, inOrder(table), path) }),
};

type Move = { staged: string; target: string };

async function stageFile(job: OutputJob, { staged }: Move, context: RunContext): Promise<OutputFigures> {
  const file = job.spec.file as string;
  const format = fileFormatOf(file, job.spec.format);
  const write = await WRITERS[format]?.();
  if (!write) throw new OnefoldError("usage", `${format} cannot be written.`);
  await mkdir(dirname(staged), { recursive: true });
  return { from: job.spec.from, to: file, ...(await write(job, staged, context)) };
}

async function publish(moves: readonly Move[]): Promise<void> {
  for (const { staged, target } of moves) if (existsSync(staged)) await rename(staged, target);
}

/** Each file is written beside its target, so that one rename replaces it. */
export const fileDestination: Destination = {
  async stage(jobs, context) {
    const moves = jobs.map(({ spec }): Move => {
      const target = resolve(context.plan.folder, spec.file as string);
      return { staged: join(dirname(target), `.${basename(target)}.${randomUUID()}.tmp`), target };
    });
    const discard = async (): Promise<void> => {
      await Promise.all(moves.map(({ staged }) => rm(staged, { force: true })));
    };
    const writing = jobs.map((job, at) => within(job.spec.file as string, () => stageFile(job, moves[at], context)));
    try {
      return { figures: await Promise.all(writing), note: moves, publish: () => publish(moves), discard };
    } catch (error) {
      await Promise.allSettled(writing);
      await discard();
      throw error;
    }
  },
  finish: (note) => publish(note as Move[]),
};
