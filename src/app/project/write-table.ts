import { resolve } from "node:path";
import { escapeTemplate } from "../../core/pipeline/interpolate.js";
import type { Pipeline } from "../../core/pipeline/schema.js";
import { toList } from "../../core/pipeline/table-keys.js";
import { type Plan, planOf } from "../../core/plan.js";
import type { Table } from "../../core/table.js";
import type { LocalEngine } from "../../engines/duckdb/engine.js";
import { checkOutputFiles } from "../../outputs/check-files.js";
import { stageOutputs } from "../../outputs/stage-outputs.js";
import { Catalog } from "../../runner/catalog.js";
import { withContext } from "../../runner/context.js";
import { Ledger } from "../../runner/ledger.js";
import type { Written } from "./results.js";

/** A pipeline as written, and its absolute folders. */
export interface Home extends Pick<Plan, "folder" | "state"> {
  readonly pipeline: Pipeline;
}

export interface ExportTarget {
  readonly file: string;
  readonly lineage?: boolean;
  /** The pipeline whose sources and state must not be written over. */
  readonly home: Home;
}

/** Without a day or an environment, a source's placeholders can stand for anything. */
function refuseOwnFiles({ file, home }: ExportTarget, plan: Plan): Promise<void> {
  const sources = Object.entries(home.pipeline.sources).map(([name, source]) => {
    const patterns = toList(source.file).map((pattern) => pattern.replace(/\$\{\w+\}|\{date\}/g, "*"));
    return [name, { file: patterns }];
  });
  const outputs = [{ from: "kept", file: resolve(file) }];
  return checkOutputFiles({ ...plan, ...home, pipeline: { sources: Object.fromEntries(sources) }, outputs });
}

/** Writes a table as a pipeline's one output, and so in the same formats and with the same care. */
export async function writeTable(make: (local: LocalEngine) => Promise<Table>, target: ExportTarget): Promise<Written> {
  const { file, lineage } = target;
  const plan = planOf({
    sources: { kept: { rows: [] } },
    outputs: [{ from: "kept", file: escapeTemplate(file), lineage }],
  });
  await refuseOwnFiles(target, plan);
  const catalog = new Catalog();
  return withContext({ plan, options: {}, catalog, ledger: new Ledger(plan), checking: false }, async (context) => {
    catalog.add("kept", await make(context.local));
    const staged = await stageOutputs(context);
    await staged.publish();
    return { file, rows: staged.figures[0].rows };
  });
}
