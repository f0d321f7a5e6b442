import { createHash } from "node:crypto";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import packageJson from "../../../package.json" with { type: "json" };
import { type PlanNode, sqlOf } from "../../core/graph.js";
import { toList } from "../../core/pipeline/table-keys.js";
import type { Plan } from "../../core/plan.js";
import { findFiles } from "../../sources/file/find-files.js";
import type { Store } from "../../store/database.js";
import { decisionRevision } from "../../store/decisions.js";
import { type FileMark, type FileState, fileState, isSameFile, markOutput, markSource } from "./file-marks.js";
import { isVolatileSql } from "./volatile-sql.js";

type Marks = Readonly<Record<string, FileMark>>;

/** Everything that a run's tables follow from. */
export interface Inputs {
  /** A hash of the pipeline with its variables filled in, the day, the files' names, the decisions and the program. */
  readonly settings: string;
  readonly files: Marks;
}

export interface Fingerprint extends Inputs {
  /** By the output's `file`. */
  readonly outputs: Marks;
}

export interface WatchedInputs extends Inputs {
  /** Whether nothing has changed since the marks were made, so that they describe what the run has read. */
  heldStill(): Promise<boolean>;
}

/** A database or an API can only be compared by reading it, and the caller's rows can only be read once. */
function isRepeatable(node: PlanNode): boolean {
  return (
    (node.role === "step" || node.kind === "file" || node.kind === "text") && !sqlOf(node.spec).some(isVolatileSql)
  );
}

/** The stamp tells apart two builds of one version. Node brings the Unicode and time zone rules. */
function program(): unknown {
  return [packageJson.version, fileState(fileURLToPath(import.meta.url))?.stamp, process.version];
}

async function survey(plan: Plan, store: Store): Promise<{ settings: string; files: FileState[] } | undefined> {
  const {
    alerts: _alerts,
    openLineage: _lineage,
    schedule: _schedule,
    keepRuns: _keepRuns,
    ...pipeline
  } = plan.pipeline;
  const found = await Promise.all(
    Object.values(pipeline.sources).map(({ file }) => findFiles(toList(file), plan.folder)),
  );
  const files = found.flat().map(({ path }) => fileState(path));
  if (!files.every((file) => file !== undefined)) return undefined;
  const settings = JSON.stringify([pipeline, plan.date, found, decisionRevision(store), program()]);
  return { settings: createHash("sha256").update(settings).digest("base64"), files };
}

/** Nothing, when a rerun could give another result though no file or setting had changed. */
export async function markInputs(
  plan: Plan,
  store: Store,
  earlier?: Inputs,
  signal?: AbortSignal,
): Promise<WatchedInputs | undefined> {
  if (!plan.nodes.every(isRepeatable)) return undefined;
  // A file that is missing or unreadable is for its reader to report.
  const look = (): ReturnType<typeof survey> => survey(plan, store).catch(() => undefined);
  const before = await look();
  if (!before) return undefined;
  const files: Record<string, FileMark> = {};
  for (const file of before.files)
    files[file.path] = await markSource(file, earlier?.files[file.path], signal).catch(() => ({}));
  const heldStill = async (): Promise<boolean> => JSON.stringify(await look()) === JSON.stringify(before);
  return { settings: before.settings, files, heldStill };
}

export function isSameInput(now: Inputs, earlier: Inputs): boolean {
  return (
    now.settings === earlier.settings &&
    Object.entries(now.files).every(([path, mark]) => isSameFile(mark, earlier.files[path]))
  );
}

/** Marks the file outputs as they are on the disk now. */
export async function markOutputs({ outputs, folder }: Plan): Promise<Marks> {
  const marks: Record<string, FileMark> = {};
  for (const file of outputs.flatMap((output) => output.file ?? [])) {
    try {
      const state = fileState(resolve(folder, file));
      if (state) marks[file] = await markOutput(state);
    } catch {
      // Without a mark, the file is written again.
    }
  }
  return marks;
}
