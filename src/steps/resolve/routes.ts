import { OnefoldError } from "../../core/errors.js";
import type { Plan } from "../../core/plan.js";
import type { Table } from "../../core/table.js";
import { suggest } from "../../core/words.js";

/** One way by which rows reach a resolve step. */
export interface Route {
  /** The step's input, then each table that it was filtered, reshaped or stacked from. */
  readonly tables: readonly string[];
  /** The first half of its records' names. */
  readonly source: string;
  readonly keyed: boolean;
}

function trailsFrom(table: string, plan: Plan): string[][] {
  const { key, from, union, join, match, unnest } = plan.pipeline.steps?.[table] ?? {};
  const before = key ? [] : (union ?? [from ?? join?.left ?? match?.left ?? unnest?.from ?? []].flat());
  if (before.length === 0) return [[table]];
  return before.flatMap((input) => trailsFrom(input, plan)).map((trail) => [table, ...trail]);
}

/** Rows keep the name of the keyed table or keyless source that they began in, and otherwise take the input's. */
export function routesInto(input: string, { records }: Table, plan: Plan): Route[] {
  const routes = trailsFrom(input, plan).map((tables): Route => {
    const origin = tables[tables.length - 1];
    if (records?.sources.includes(origin)) return { tables, source: origin, keyed: true };
    const isKeyless = Object.hasOwn(plan.pipeline.sources, origin) && !plan.pipeline.sources[origin].key;
    return { tables, source: isKeyless ? origin : input, keyed: false };
  });
  // A side table, such as a join's unmatched rows, has names whose way here the plan does not show.
  const others = (records?.sources ?? []).filter((source) => !routes.some((route) => route.source === source));
  return [...others.map((source) => ({ tables: [input, source], source, keyed: true })), ...routes];
}

/** The sources whose records come through the table that a setting names. */
export function sourcesThrough(table: string, routes: readonly Route[], setting: string): string[] {
  const sources = new Set(routes.flatMap(({ tables, source }) => (tables.includes(table) ? [source] : [])));
  if (sources.size === 0) {
    const known = [...new Set(routes.flatMap(({ tables }) => tables))];
    throw new OnefoldError(
      "usage",
      `${setting} names ${table}, which this step does not read. ${suggest(table, known, "tables")}`,
    );
  }
  const mixed = routes.find(({ tables, source }) => sources.has(source) && !tables.includes(table));
  if (mixed) {
    throw new OnefoldError(
      "usage",
      `${setting} names ${table}, whose records cannot be told from the other records of ${mixed.source}. Give ${table} a key of its own.`,
    );
  }
  return [...sources];
}
