import { OnefoldError } from "../../core/errors.js";
import type { ResolveSpec } from "../../core/pipeline/step-schema.js";
import { toList } from "../../core/pipeline/table-keys.js";
import { carried, nameList, quoteName } from "../../core/sql.js";
import { foldName, ORDER, RECORD_KEY, RECORD_SOURCE, type Table } from "../../core/table.js";
import { quoted } from "../../core/words.js";
import type { Dialect, Engine } from "../../engines/engine.js";
import { POSITION, type ResolvedSource } from "../../store/resolve-files.js";
import type { RunContext } from "../../tables/context.js";
import { type Aligned, alignInputs } from "../records/align-inputs.js";
import { type Route, routesInto } from "./routes.js";

export interface Inputs extends Aligned {
  /** Each record's `ORDER`, `RECORD_SOURCE` and `RECORD_KEY`. */
  readonly names: Table;
  /** In order of precedence. */
  readonly sources: readonly ResolvedSource[];
  readonly routes: readonly Route[];
  /** The columns that are some input's key. */
  readonly keyColumns: readonly string[];
  readonly bySource: Record<string, number>;
}

export const RECORD_NAME = `${RECORD_SOURCE} || ':' || ${RECORD_KEY}`;

const CONTENT_KEY_DIGITS = 16;

/** A hash of the row's values that stays the same when columns move, or when an empty one is added. */
function contentKey({ columns }: Table, dialect: Dialect): string {
  const cells = columns
    .toSorted((a, b) => (foldName(a.name) < foldName(b.name) ? -1 : 1))
    .map((column) => [dialect.literal(`${foldName(column.name)}=`), dialect.asText(quoteName(column.name), column)])
    .map(([label, text]) => `${label} || ${text}`);
  return `substr(md5(concat_ws(chr(31), ${cells.join(", ")})), 1, ${CONTENT_KEY_DIGITS})`;
}

/** Gives every row a name, which rows without a key still share with their exact copies. */
function named(input: string, table: Table, routes: readonly Route[], dialect: Dialect): Table {
  const keyless = [...new Set(routes.flatMap(({ source, keyed }) => (keyed ? [] : [source])))];
  if (keyless.length === 0) return table;
  const origins = keyless.map(dialect.literal).join(", ");
  const source =
    keyless.length > 1 && table.lineage.some(({ name }) => name === "_source")
      ? `CASE WHEN _source IN (${origins}) THEN _source ELSE ${dialect.literal(input)} END`
      : dialect.literal(keyless[0]);
  const halves = [
    [RECORD_SOURCE, source],
    [RECORD_KEY, contentKey(table, dialect)],
  ].map(([half, made]) => `${table.records ? `coalesce(${half}, ${made})` : made} AS ${half}`);
  const list = [nameList(table.columns), carried({ ...table, records: undefined }), ...halves];
  const records = { sources: keyless, key: table.records?.key ?? [] };
  return { ...table, relation: `(SELECT ${list.join(", ")} FROM ${table.relation})`, records };
}

async function refuseRepeatedNames(engine: Engine, { relation }: Table, routes: readonly Route[]): Promise<void> {
  const keyed = routes.flatMap(({ source, keyed }) => (keyed ? [source] : []));
  const twice = keyed.filter((source, at) => keyed.indexOf(source) !== at).map(engine.dialect.literal);
  if (twice.length === 0) return;
  const [repeated] = await engine.query(
    `SELECT ${RECORD_NAME} AS name FROM ${relation} WHERE ${RECORD_SOURCE} IN (${twice.join(", ")})
     GROUP BY 1 HAVING count(*) > 1 ORDER BY 1 LIMIT 1`,
  );
  if (!repeated) return;
  throw new OnefoldError(
    "data",
    `the record ${quoted(repeated.name)} comes in twice, by way of two tables. Keep it in one, or give one of them a key of its own.`,
  );
}

/** The second and later copies of a row without a key are told apart by their occurrence, as in `KEY-2`. */
async function uniquelyNamed(engine: Engine, table: Table, routes: readonly Route[]): Promise<Table> {
  const names = { ...table, columns: [], lineage: [] };
  if (routes.every(({ keyed }) => keyed)) return names;
  const occurrence = `row_number() OVER (PARTITION BY ${RECORD_KEY}, ${RECORD_SOURCE} ORDER BY ${ORDER})`;
  const stored = await engine.store(
    `SELECT ${ORDER}, ${RECORD_SOURCE},
       CASE WHEN __copy = 1 THEN ${RECORD_KEY} ELSE ${RECORD_KEY} || '-' || CAST(__copy AS STRING) END AS ${RECORD_KEY}
     FROM (SELECT ${ORDER}, ${RECORD_SOURCE}, ${RECORD_KEY}, ${occurrence} AS __copy FROM ${table.relation}) ORDER BY ${ORDER}`,
  );
  return { ...names, ...stored };
}

async function countSources(engine: Engine, names: Table, routes: readonly Route[]): Promise<ResolvedSource[]> {
  const known = new Map(routes.map(({ source, keyed }) => [source, keyed]));
  const query = `SELECT ${RECORD_SOURCE} AS source, count(*) AS records FROM ${names.relation} GROUP BY 1 ORDER BY 1`;
  const counted = known.size > 1 ? await engine.query(query) : [{ source: routes[0].source, records: names.rows }];
  const counts = new Map(counted.map(({ source, records }) => [source as string, Number(records)]));
  return [...new Set([...known.keys(), ...counts.keys()])].map((name) => ({
    name,
    keyed: known.get(name) ?? false,
    records: counts.get(name) ?? 0,
  }));
}

/** Stacks a resolve step's inputs, and names each record. */
export async function readInputs(spec: ResolveSpec, context: RunContext): Promise<Inputs> {
  const { engine, plan } = context;
  const from = toList(spec.from);
  const repeated = from.find((name, at) => from.indexOf(name) !== at);
  if (repeated) throw new OnefoldError("usage", `from lists ${repeated} twice, which would double its records.`);

  const tables = await Promise.all(from.map((name) => context.table(name)));
  const routesByInput = from.map((name, at) => routesInto(name, tables[at], plan));
  const routes = routesByInput.flat();
  const layers = from.map((name, at) => ({ name, table: named(name, tables[at], routesByInput[at], engine.dialect) }));
  const reserved = ["entity_id", "record_count", POSITION];
  const aligned = await alignInputs(engine, layers, { fields: spec.fields, reserved });
  await refuseRepeatedNames(engine, aligned.table, routes);
  const names = await uniquelyNamed(engine, aligned.table, routes);
  return {
    ...aligned,
    names,
    routes,
    sources: await countSources(engine, names, routes),
    keyColumns: tables.flatMap(({ records }) => records?.key ?? []).map((name) => aligned.column(name, "key").name),
    bySource: Object.fromEntries(from.map((name, at) => [name, tables[at].rows])),
  };
}
