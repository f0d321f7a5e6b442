import { variesByDay } from "../core/daily.js";
import { OnefoldError } from "../core/errors.js";
import { fileFormatOf, isGzipped } from "../core/file-format.js";
import { nodeNameOf, type PlanNode } from "../core/graph.js";
import type { OutputSpec } from "../core/pipeline/schema.js";
import { toList } from "../core/pipeline/table-keys.js";
import type { Plan } from "../core/plan.js";

/** The settings that only some outputs take, each with those outputs in words and as a test. */
const NARROW_SETTINGS: readonly (readonly [keyof OutputSpec, string, (spec: OutputSpec) => boolean])[] = [
  ["format", "a file", ({ file }) => file !== undefined],
  [
    "escapeFormulas",
    "a CSV or TSV file",
    ({ file, format }) => !!file && ["csv", "tsv"].includes(fileFormatOf(file, format)),
  ],
  ["partitionBy", "a Parquet file", ({ file, format }) => !!file && fileFormatOf(file, format) === "parquet"],
  ["mode", "a PostgreSQL table", ({ mode, postgres }) => postgres !== undefined || mode === "replace"],
  ["key", "mode: upsert", ({ mode }) => mode === "upsert"],
  ["day", "mode: replaceDay", ({ mode }) => mode === "replaceDay"],
];

function readsIncremental(plan: Plan, table: string): boolean {
  const node = plan.nodes.find(({ name }) => name === nodeNameOf(table)) as PlanNode;
  // Only this run's changes are in a change feed.
  if (node.kind === "resolve" && table.endsWith(".changes")) return false;
  if (node.role === "source") return node.spec.incremental !== undefined;
  // A table that a step only looks values up in adds no rows.
  const left = (node.spec.join ?? node.spec.match)?.left;
  const inputs = left ?? node.spec.from ?? node.spec.union ?? node.spec.unnest?.from ?? node.spec.resolve?.from;
  return toList(inputs).some((input) => readsIncremental(plan, input));
}

function problemOf(spec: OutputSpec, plan: Plan): string | undefined {
  const { file, from, mode } = spec;
  const format = file && fileFormatOf(file, spec.format);
  if (file && isGzipped(file) && (format === "parquet" || format === "xlsx")) {
    return `${format} is compressed already. Take .gz off ${file}.`;
  }
  const misplaced = NARROW_SETTINGS.find(([setting, , applies]) => spec[setting] !== undefined && !applies(spec));
  if (misplaced) return `${misplaced[0]} applies only to an output with ${misplaced[1]}. Remove it.`;
  if (mode === "upsert" && !spec.key) return "mode: upsert needs key, the columns that identify a row.";
  if (mode === "replaceDay" && !spec.day) return "mode: replaceDay needs day, the column that holds each row's date.";
  if (mode === "append" && (variesByDay(plan, from) || Object.values(plan.pipeline.sources).some(({ day }) => day))) {
    return "append would add a day's rows again each time that the day is run. Use mode: replaceDay, with day naming the date column.";
  }
  if (mode === "append" && readsIncremental(plan, from)) {
    return "append would add every row again on each run, because an incremental source gives its whole table. Use mode: upsert, with key.";
  }
  const first = plan.outputs.find((other) => other.rows && other.from === from);
  return spec.rows && first !== spec ? `the rows of ${from} are handed back twice. Remove one output.` : undefined;
}

/** Refuses a setting that would be ignored, or would make two runs of one day differ from one. */
export function checkOutputSettings(plan: Plan): void {
  const problems = plan.outputs.flatMap((spec, position) => {
    const problem = problemOf(spec, plan);
    return problem ? [`outputs.${position}: ${problem}`] : [];
  });
  if (problems.length > 0) throw new OnefoldError("usage", problems.join("\n"));
}
