import { copyFileSync, linkSync, mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";
import type { OutputSpec } from "../../core/pipeline/schema.js";
import type { Plan } from "../../core/plan.js";
import { type Manifest, manifestPath, tablePath, writeManifest } from "../../store/run-folder.js";
import type { KeptRun } from "../../tables/context.js";
import type { Ledger } from "../ledger.js";
import { isSameFile } from "./file-marks.js";
import { type Fingerprint, markOutputs } from "./fingerprint.js";

/** How a run with the same inputs as the last gets by without building its tables. */
export interface Reuse {
  readonly earlier: KeptRun;
  readonly manifest: Manifest;
  /** The change feeds that had rows, and now have none. */
  readonly emptied: readonly string[];
  /** Outputs to write from the kept tables: files that were edited or deleted, and whatever is not a file. */
  readonly rewrites: readonly OutputSpec[];
}

/** Nothing, when a table that is needed was not kept whole, or would come out differently. */
export async function planReuse(plan: Plan, earlier: KeptRun, fingerprint: Fingerprint): Promise<Reuse | undefined> {
  const tables = { ...earlier.manifest.tables };
  const emptied = plan.nodes
    .flatMap(({ kind, name }) => (kind === "resolve" ? [`${name}.changes`] : []))
    .filter((name) => tables[name].rows > 0);
  if (plan.nodes.some(({ inputs }) => inputs.some((input) => emptied.includes(input)))) return undefined;
  for (const name of emptied) tables[name] = { ...tables[name], rows: 0, keptRows: 0 };

  const marks = await markOutputs(plan);
  const rewrites = plan.outputs.filter(
    ({ from, file }) => !file || emptied.includes(from) || !isSameFile(marks[file], fingerprint.outputs[file]),
  );
  if (rewrites.some(({ from }) => tables[from].keptRows < tables[from].rows)) return undefined;
  return { earlier, manifest: { ...earlier.manifest, tables }, emptied, rewrites };
}

/** A kept file never changes, so two runs can share it, and it outlasts the pruning of either. */
function shareFiles(from: string, to: string, except: readonly string[]): void {
  mkdirSync(to, { recursive: true });
  for (const entry of readdirSync(from, { withFileTypes: true })) {
    const [path, copy] = [join(from, entry.name), join(to, entry.name)];
    if (entry.isDirectory()) shareFiles(path, copy, except);
    else if (!except.includes(path)) {
      try {
        linkSync(path, copy);
      } catch {
        copyFileSync(path, copy);
      }
    }
  }
}

/** Fills this run's folder and ledger from the earlier run's. */
export function takeOver({ earlier, manifest, emptied, rewrites }: Reuse, folder: string, ledger: Ledger): void {
  const replaced = [manifestPath(earlier.folder), ...emptied.map((name) => tablePath(earlier.folder, name))];
  shareFiles(earlier.folder, folder, replaced);
  writeManifest(folder, manifest);

  const { run, tables, warnings, outputs } = earlier.summary;
  const { summary } = ledger;
  summary.reused = run;
  summary.tables = structuredClone(tables);
  summary.warnings.push(...warnings.filter(({ once }) => !once));
  const isRewritten = (to: string): boolean => rewrites.some(({ file, postgres }) => (file ?? postgres?.table) === to);
  summary.outputs = outputs.filter(({ to }) => !isRewritten(to)).map((output) => ({ ...output, unchanged: true }));
  Object.assign(ledger.sourceColumns, manifest.sources);
  for (const { from } of summary.outputs) ledger.outputColumns[from] = manifest.tables[from].columns;
}
