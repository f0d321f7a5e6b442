import type { Summary } from "../core/summary.js";
import { formatCount, formatDuration, plural } from "../core/words.js";
import { type Cell, gridLines } from "./grid.js";
import { ledgerLines } from "./summary-text.js";
import { harmless, type Style } from "./terminal.js";

const STATUS_STYLES: Record<Summary["status"], Style> = {
  succeeded: "green",
  running: "cyan",
  failed: "red",
  interrupted: "red",
};

const startOf = ({ startedAt }: Summary): string => startedAt.slice(0, 19).replace("T", " ");

function noteOf({ error, tables, warnings, reused }: Summary): string {
  if (error) return error.message.split("\n")[0];
  return [
    ...(Object.values(tables).some(({ stale }) => stale) ? ["STALE"] : []),
    ...(warnings.length > 0 ? [plural(warnings.length, "warning")] : []),
    ...(reused ? [`unchanged since run ${reused}`] : []),
  ].join(", ");
}

/** One line for each run. */
export function historyLines(runs: readonly Summary[]): string[] {
  if (runs.length === 0) return ["No runs yet. Start one with onefold run."];
  const hasDays = runs.some(({ date }) => date);
  const rows = runs.map((run): Cell[] => [
    String(run.run),
    { text: run.status, style: STATUS_STYLES[run.status] },
    startOf(run),
    run.durationMs ? formatDuration(run.durationMs) : "",
    run.status === "succeeded" ? formatCount(run.outputs.reduce((sum, { rows }) => sum + rows, 0)) : "",
    ...(hasDays ? [run.date ?? ""] : []),
    noteOf(run),
  ]);
  const header = ["run", "status", "started (UTC)", "took", "rows out", ...(hasDays ? ["day"] : []), "note"];
  return gridLines(rows, { header, alignRight: [0, 3, 4], whole: [2] });
}

/** All that one run recorded: its tasks, ledger, warnings and error. */
export function runLines(run: Summary): string[] {
  const tasks = run.tasks.map(({ name, status, rows, durationMs }) => [
    name,
    status,
    rows === undefined ? "" : formatCount(rows),
    durationMs === undefined ? "" : formatDuration(durationMs),
  ]);
  const sections = [
    historyLines([run]),
    tasks.length > 0 ? gridLines(tasks, { header: ["task", "status", "rows", "took"], alignRight: [2, 3] }) : [],
    ledgerLines(run, {}),
    run.warnings.map(({ table, message }) => harmless(`warning: ${table}: ${message}`)),
    run.error ? [harmless(`error: ${run.error.message}`)] : [],
  ];
  return sections.filter((lines) => lines.length > 0).flatMap((lines, at) => (at === 0 ? lines : ["", ...lines]));
}
