import { randomUUID } from "node:crypto";
import { existsSync, rmSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { within } from "../../core/errors.js";
import { fileFormatOf } from "../../core/file-format.js";
import type { FileFormat } from "../../core/pipeline/source-schema.js";
import { realPath } from "../../core/real-path.js";
import { inOrder } from "../../core/sql.js";
import type { OutputFigures } from "../../core/summary.js";
import { writeParquet } from "../../engines/duckdb/parquet.js";
import { flushFolder, flushWhileWriting } from "../../store/flush.js";
import { noteTemporary } from "../../store/leftovers.js";
import { runsFolder } from "../../store/state-folder.js";
import type { RunContext } from "../../tables/context.js";
import type { Destination, OutputJob } from "../destination.js";
import { beginReplacement, inheritAccess, type Replacement, replaceFile, requireReplaceable } from "./replace-file.js";
import { delimitedWriter } from "./write-delimited.js";
import { writeJson, writeJsonLines } from "./write-json.js";
import type { FileWriter } from "./writer.js";

const WRITERS: Record<FileFormat, () => Promise<FileWriter>> = {
  csv: async () => delimitedWriter(","),
  tsv: async () => delimitedWriter("\t"),
  json: async () => writeJson,
  jsonl: async () => writeJsonLines,
  xlsx: async () => (await import("./write-xlsx.js")).writeXlsx,
  parquet:
    async () =>
    async ({ table }, path, { local }) => ({ rows: await writeParquet(local, inOrder(table), path) }),
};

/** A staged output, in terms that still hold if the project is moved or copied before the next run. */
type StagedFile = { from: string; file: string; stagedName: string; stamp: string };

/** What a rename leaves as it is. */
function stampOf(path: string): string {
  const found = statSync(path, { throwIfNoEntry: false });
  return `${found?.size}:${found?.mtimeMs}`;
}

export function replacementOf(
  { file, stagedName }: Pick<StagedFile, "file" | "stagedName">,
  { plan }: RunContext,
): Replacement {
  const target = realPath(resolve(plan.folder, file));
  return { staged: join(dirname(target), stagedName), target };
}

async function stageFile(job: OutputJob, output: StagedFile, context: RunContext): Promise<OutputFigures> {
  const { state, scratch } = context;
  const format = fileFormatOf(output.file, job.spec.format);
  const write = await WRITERS[format]();
  const replacement = replacementOf(output, context);
  const { staged, target } = replacement;
  noteTemporary(state ? runsFolder(state.store.folder) : scratch, staged);
  beginReplacement(replacement);
  const writing = write(job, staged, context);
  // A power cut must cost neither the old file nor one that the store counts on.
  const mustLast = state || existsSync(target);
  const figures = await (mustLast ? flushWhileWriting(staged, writing) : writing);
  if (mustLast) await flushFolder(dirname(staged));
  output.stamp = stampOf(staged);
  inheritAccess(replacement);
  return { from: output.from, to: output.file, ...figures };
}

async function publish(outputs: readonly StagedFile[], context: RunContext): Promise<void> {
  const folders = new Set<string>();
  for (const output of outputs) {
    const replacement = replacementOf(output, context);
    await within(output.file, async () => replaceFile(replacement));
    folders.add(dirname(replacement.target));
  }
  if (context.state) await Promise.all([...folders].map(flushFolder));
}

/** A staged file that is gone has been published, unless somebody deleted it. */
function warnIfLost(output: StagedFile, context: RunContext): void {
  if (stampOf(replacementOf(output, context).target) === output.stamp) return;
  const message = `An interrupted run's ${output.file} was removed or changed before this run could finish publishing it.`;
  context.warn({ code: "unpublished", table: output.from, message, count: 1, samples: [], once: true });
}

export const fileDestination: Destination = {
  async stage(jobs, context) {
    const outputs = jobs.map(
      ({ spec }): StagedFile => ({
        from: spec.from,
        file: spec.file as string,
        stagedName: `.onefold-${randomUUID()}.tmp`,
        stamp: "",
      }),
    );
    const discard = async (): Promise<void> => {
      const paths = outputs.map((output) => replacementOf(output, context).staged);
      for (const path of paths.filter(existsSync)) rmSync(path);
    };
    const writing = jobs.map((job, at) => within(outputs[at].file, () => stageFile(job, outputs[at], context)));
    try {
      return { figures: await Promise.all(writing), note: outputs, publish: () => publish(outputs, context), discard };
    } catch (error) {
      await Promise.allSettled(writing);
      await discard();
      throw error;
    }
  },
  check: ({ spec: { file = "" } }, { plan }) =>
    within(file, async () => requireReplaceable(realPath(resolve(plan.folder, file)))),
  async finish(note, context) {
    const outputs = note as StagedFile[];
    const waiting = outputs.filter((output) => existsSync(replacementOf(output, context).staged));
    for (const output of outputs) if (!waiting.includes(output)) warnIfLost(output, context);
    await publish(waiting, context);
  },
};
