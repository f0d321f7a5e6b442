import type { SourceNode } from "../../core/graph.js";
import { foldName, type Table } from "../../core/table.js";
import { listed, nearest } from "../../core/words.js";
import type { SourceColumn } from "../../store/run-folder.js";
import type { KeptRun, RunContext } from "../../tables/context.js";
import type { Verdict } from "./verdict.js";

type Columns = readonly SourceColumn[];

export function sourceColumnsOf({ spec }: SourceNode, table: Table): SourceColumn[] {
  const renames = new Map(
    Object.entries(spec.columns ?? {}).map(([name, each]) => [
      foldName(name),
      typeof each === "object" ? each.from : undefined,
    ]),
  );
  return table.columns.map(({ name, type, scale, declared }) => ({
    name,
    type,
    scale,
    declared,
    from: renames.get(foldName(name)),
  }));
}

const nameInSource = ({ name, from }: SourceColumn): string => from ?? name;

/** Finds a column by its own name or by its name in the source, so that a rename under `columns` is no drift. */
function finderIn(columns: Columns): (column: SourceColumn) => SourceColumn | undefined {
  const byName = new Map(columns.map((column) => [foldName(column.name), column]));
  const bySourceName = new Map(columns.map((column) => [foldName(nameInSource(column)), column]));
  return (column) => byName.get(foldName(column.name)) ?? bySourceName.get(foldName(nameInSource(column)));
}

const lettersOf = (name: string): string => name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");

/** The added column that a dropped one most likely became: by spelling, or else by taking its place. */
function likelyRename(dropped: SourceColumn, added: Columns, inItsPlace?: SourceColumn): SourceColumn | undefined {
  const old = lettersOf(nameInSource(dropped));
  const names = added.map(({ name }) => lettersOf(name));
  const overlapping = names.find(
    (name) => Math.min(name.length, old.length) > 2 && (name.includes(old) || old.includes(name)),
  );
  const spelling = nearest(old, names) ?? overlapping;
  return spelling === undefined ? added.find((column) => column === inItsPlace) : added[names.indexOf(spelling)];
}

/** The written tables that held values of a source's column on the earlier run. */
function outputsReached({ manifest }: KeptRun, source: string, name: string, { plan }: RunContext): string[] {
  return [...new Set(plan.outputs.map(({ from }) => from))].filter((table) =>
    manifest.tables[table]?.columns.some(({ origins }) =>
      origins?.some((origin) => origin.table === source && origin.column === name),
    ),
  );
}

/** The columns that were added, dropped or retyped. A dropped one that reaches an output stops the run. */
export function driftSince(earlier: KeptRun, node: SourceNode, now: Columns, context: RunContext): Verdict[] {
  const before = earlier.manifest.sources[node.name];
  const [findBefore, findNow] = [finderIn(before), finderIn(now)];
  const since = `since run ${earlier.summary.run}`;
  const finding = (message: string, samples: Record<string, string>[]): Verdict["finding"] => ({
    code: "drift",
    table: node.name,
    message,
    count: samples.length,
    samples,
  });
  const verdicts: Verdict[] = [];
  const added = now.filter((column) => !findBefore(column));

  for (const [position, old] of before.entries()) {
    const { name: column, type: was } = old;
    const same = findNow(old);
    if (same) {
      // A type that the pipeline declares, or did, has changed by the user's own hand.
      if (same.type === was || same.declared || old.declared) continue;
      const message = `the column ${column} has changed from ${was} to ${same.type} ${since}.`;
      verdicts.push({ finding: finding(message, [{ change: "retyped", column, was, now: same.type }]) });
      continue;
    }
    const renamedTo = likelyRename(old, added, now[position])?.name;
    const message = `the column ${column} has been dropped ${since}${renamedTo ? `, and is likely now ${renamedTo}` : ""}.`;
    const dropped = finding(message, [{ change: "dropped", column, ...(renamedTo && { renamedTo }) }]);
    const reached = context.flags.allowDropped ? [] : outputsReached(earlier, node.name, column, context);
    const declaration = `${column}: { ${renamedTo ? `from: ${renamedTo}` : "optional: true"} }`;
    const remedy = `It reaches the output of ${listed(reached)}. Keep it with "${declaration}" under columns, or run once with --allow-dropped to go on without it.`;
    verdicts.push(reached.length > 0 ? { finding: { ...dropped, code: "dropped" }, remedy } : { finding: dropped });
  }

  if (added.length > 0) {
    const names = added.map(({ name }) => name);
    const subject = names.length === 1 ? `column ${names[0]} has` : `columns ${listed(names)} have`;
    verdicts.push({
      finding: finding(
        `the ${subject} been added ${since}.`,
        names.map((column) => ({ change: "added", column })),
      ),
    });
  }
  return verdicts;
}
