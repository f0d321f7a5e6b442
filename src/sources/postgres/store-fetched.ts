import { stat } from "node:fs/promises";
import { messageOf } from "../../core/errors.js";
import type { SourceNode } from "../../core/graph.js";
import { LIMITS, pastLimit } from "../../core/limits.js";
import { countWhere, quoteName } from "../../core/sql.js";
import { LINEAGE, ORDER, type Table } from "../../core/table.js";
import { pathLiteral } from "../../engines/duckdb/parquet.js";
import { countAll, type Dialect } from "../../engines/engine.js";
import type { RunContext } from "../../tables/context.js";
import { keepWhere } from "../../tables/filter.js";
import type { RawTable } from "../source.js";
import { type FetchedColumn, MOST_DIGITS } from "./fetched-columns.js";

/** The file that `COPY` wrote, with the server's count of its rows. */
export interface Fetched {
  readonly path: string;
  readonly columns: readonly FetchedColumn[];
  readonly rows: number;
}

/** DuckDB parses a decimal of up to this many digits far faster than a longer one. */
const SHORT_DIGITS = 18;

/** Types in which PostgreSQL has values that we do not: NaN and infinite numerics, and dates before the year 1. */
const WIDER_THERE = ["decimal", "date", "timestamp", "timestamptz"];

async function csvRelation({ path, columns }: Fetched, dialect: Dialect): Promise<string> {
  const types = columns.map((column) => {
    const asText = WIDER_THERE.includes(column.type) || column.type === "json";
    return `${column.alias}: '${asText ? "VARCHAR" : dialect.typeName(column)}'`;
  });
  const bufferBytes = Math.min((await stat(path)).size + 1024, LIMITS.rowBytes.most);
  return `read_csv(${pathLiteral(path)}, columns = {${types.join(", ")}}, auto_detect = false, header = true,
    delim = ',', quote = '"', escape = '"', new_line = '\\n', allow_quoted_nulls = false, hive_partitioning = false,
    max_line_size = ${bufferBytes}, buffer_size = ${bufferBytes})`;
}

/** Gives each plain `numeric` the digits that its values need. One that needs too many stays text, and exact. */
async function measured(
  fetched: Fetched,
  csv: string,
  node: SourceNode,
  context: RunContext,
): Promise<FetchedColumn[]> {
  const open = fetched.columns.filter(({ type, scale }) => type === "decimal" && scale === undefined);
  if (open.length === 0) return [...fetched.columns];
  const aggregates = open.flatMap(({ alias }) => [
    [`${alias} whole`, `max(strlen(ltrim(split_part(${alias}, '.', 1), '-0')))`],
    [`${alias} scale`, `max(strlen(split_part(${alias}, '.', 2)))`],
  ]);
  const digits = await countAll(context.local, csv, Object.fromEntries(aggregates));
  return fetched.columns.map((column) => {
    if (!open.includes(column)) return column;
    const scale = digits[`${column.alias} scale`];
    const precision = Math.max(1, digits[`${column.alias} whole`] + scale);
    if (precision <= MOST_DIGITS) return { ...column, precision, scale };
    const message = `${column.name} needs ${precision} digits and a decimal holds ${MOST_DIGITS}, so it is text. Round it in a query to use it as a number.`;
    context.warn({ code: "precision", table: node.name, message, count: 1, samples: [{ column: column.name }] });
    return { ...column, type: "text" };
  });
}

/** The value in our type, or null where that has no such value. */
function typedValue(column: FetchedColumn, dialect: Dialect): string {
  const { alias, type, precision = MOST_DIGITS, scale } = column;
  const typeName = dialect.typeName(column);
  if (type === "decimal") {
    return `CAST(TRY_CAST(${alias} AS DECIMAL(${Math.max(precision, SHORT_DIGITS)}, ${scale})) AS ${typeName})`;
  }
  // DuckDB would take BC for a time zone, and drop it.
  if (type === "timestamp") return `CASE WHEN NOT suffix(${alias}, 'BC') THEN TRY_CAST(${alias} AS ${typeName}) END`;
  return `${WIDER_THERE.includes(type) ? "TRY_CAST" : "CAST"}(${alias} AS ${typeName})`;
}

/** JSON with the `reason` and `raw` of a reject, or null for a row whose every value could be typed. */
function faultOf(columns: readonly FetchedColumn[], dialect: Dialect): string {
  const risky = columns.filter(({ type }) => WIDER_THERE.includes(type));
  const isLost = ({ alias }: FetchedColumn): string => `(${alias}_typed IS NULL AND ${alias} IS NOT NULL)`;
  const reasons = risky.map((column) => {
    const words = [`${column.name} is "`, `", which a ${column.type} cannot hold`].map(dialect.literal);
    return `WHEN ${isLost(column)} THEN ${words[0]} || ${column.alias} || ${words[1]}`;
  });
  const raw = dialect.jsonObject(columns.map(({ name, alias }) => [name, `CAST(${alias} AS VARCHAR)`]));
  const fault = `{reason: CASE ${reasons.join(" ")} END, raw: ${raw}}`;
  return risky.length > 0 ? `CASE WHEN ${risky.map(isLost).join(" OR ")} THEN to_json(${fault}) END` : "NULL::JSON";
}

async function typeFetched(fetched: Fetched, node: SourceNode, context: RunContext): Promise<RawTable> {
  const { local } = context;
  const { dialect } = local;
  const csv = await csvRelation(fetched, dialect);
  const columns = await measured(fetched, csv, node, context);
  const typed = columns.map((column) => `${typedValue(column, dialect)} AS ${column.alias}_typed`);
  const named = columns.map(({ alias, name }) => `${alias}_typed AS ${quoteName(name)}`);
  const stored = await local.storeNumbered(
    `SELECT ${named.join(", ")}, ${faultOf(columns, dialect)} AS __fault FROM (SELECT *, ${typed.join(", ")} FROM ${csv})`,
  );
  const lineage = `${dialect.literal(node.name)} AS _source, NULL::VARCHAR AS _file, ${ORDER} + 1 AS _row`;
  const table: Table = {
    ...stored,
    relation: `(SELECT *, ${lineage} FROM ${stored.relation})`,
    columns: columns.map(({ name, type, scale }) => (type === "decimal" ? { name, type, scale } : { name, type })),
    lineage: LINEAGE,
  };
  const { faults } = await countAll(local, stored.relation, { faults: countWhere("__fault IS NOT NULL") });
  if (faults === 0) return { table, read: fetched.rows, rejects: [] };
  const rejects = await local.store(
    `SELECT _source, _file, _row, __fault ->> 'reason' AS reason, __fault -> 'raw' AS raw FROM ${table.relation} WHERE __fault IS NOT NULL`,
  );
  return { table: await keepWhere(local, table, "__fault IS NULL"), read: fetched.rows, rejects: [rejects] };
}

/** Types the fetched rows. A row with a value that our types cannot hold is a reject. */
export async function storeFetched(fetched: Fetched, node: SourceNode, context: RunContext): Promise<RawTable> {
  // PostgreSQL writes sound CSV, so the reader fails, or loses a row, only where one is longer than its buffers.
  const raw = await typeFetched(fetched, node, context).catch((error) => {
    if (!/CSV/.test(messageOf(error))) throw error;
  });
  if (raw && raw.table.rows + (raw.rejects[0]?.rows ?? 0) === fetched.rows) return raw;
  throw pastLimit("rowBytes", "A row", "Leave the large column out, with a query.");
}
