import { rm } from "node:fs/promises";
import { join } from "node:path";
import { OnefoldError } from "../../core/errors.js";
import type { SourceNode } from "../../core/graph.js";
import { findColumn } from "../../core/table.js";
import { suggest } from "../../core/words.js";
import { labelOf, parseAddress } from "../../engines/postgres/address.js";
import { dayCondition } from "../../engines/postgres/day-condition.js";
import { findTable } from "../../engines/postgres/find-table.js";
import { literal, Session } from "../../engines/postgres/session.js";
import { CHECKED_ROWS, type RunContext } from "../../tables/context.js";
import { rawNameOf, type SourceReader } from "../source.js";
import { type FetchedColumn, fetchedColumns } from "./fetched-columns.js";
import { storeFetched } from "./store-fetched.js";

const CURSOR_TYPES = ["integer", "decimal", "float", "date", "timestamp", "timestamptz"];

async function tableToRead(session: Session, table: string, label: string): Promise<string> {
  const found = await findTable(session, table);
  if (!found) {
    const known = await session.query<{ name: string }>(
      `SELECT format('%I.%I', table_schema, table_name)::regclass::text AS name FROM information_schema.tables
       WHERE table_schema NOT IN ('pg_catalog', 'information_schema') AND has_schema_privilege(table_schema, 'USAGE')
       ORDER BY 1`,
    );
    const names = known.map(({ name }) => name);
    const choices = names.length > 0 ? suggest(table, names, "tables") : "This user can see no tables there.";
    throw new OnefoldError("io", `PostgreSQL at ${label} has no table ${table}. ${choices}`);
  }
  // Either would give an unchanged table's rows in another order from one run to the next.
  await session.execute("SET LOCAL synchronize_seqscans = off; SET LOCAL max_parallel_workers_per_gather = 0");
  return found.name;
}

/** In brackets, without the semicolon that people end a query with. */
function queryToRead(query: string): string {
  return `(${query.replace(/;(?:\s|--[^\n']*(?:\n|$))*$/, "")}\n)`;
}

function cursorCondition(column: FetchedColumn, least: readonly (string | undefined)[]): string[] {
  if (!CURSOR_TYPES.includes(column.type)) {
    throw new OnefoldError(
      "usage",
      `incremental needs a cursor that is a number, date or timestamp in the database, and ${column.name} is ${column.type}. Cast it in a query.`,
    );
  }
  // A row that was never updated often has no cursor, and would otherwise never be fetched.
  return least.flatMap((value) =>
    value ? [`(${column.selected} >= ${literal(value)} OR ${column.alias} IS NULL)`] : [],
  );
}

/** What the server can leave out. An incremental source's copy holds every day, so `day` applies to it afterwards. */
async function conditionsOf(
  { spec }: SourceNode,
  columns: readonly FetchedColumn[],
  { local, plan }: RunContext,
  since?: string,
): Promise<string[]> {
  const name = spec.incremental?.cursor ?? spec.day;
  const column = name && (findColumn(columns, rawNameOf(spec, name)) as FetchedColumn | undefined);
  if (!column) return [];
  if (spec.incremental) return cursorCondition(column, [since, spec.incremental.initial?.toString()]);
  const onDay = await dayCondition(local, column.alias, column.typeId, plan.date as string);
  return onDay ? [onDay] : [];
}

/** Streams a table or query to a file with `COPY`, in one read-only snapshot, and reads that into the local engine. */
export const readPostgres: SourceReader = async (node, context, since) => {
  const { url, table, query } = node.spec.postgres as NonNullable<SourceNode["spec"]["postgres"]>;
  const address = parseAddress(url);
  const path = join(context.scratch, `${node.name}-postgres.csv`);
  const options = { timezone: context.plan.timezone, signal: context.signal };
  const fetched = await Session.use(address, "read", options, async (session) => {
    const from = table ? await tableToRead(session, table, labelOf(address)) : queryToRead(query as string);
    const columns = await fetchedColumns(session, from);
    if (columns.length === 0) throw new OnefoldError("data", `${table ?? "The query"} has no columns.`);
    const conditions = await conditionsOf(node, columns, context, since);
    const sql = [
      `SELECT ${columns.map(({ selected }) => selected).join(", ")}`,
      `FROM ${from} AS q(${columns.map(({ alias }) => alias).join(", ")})`,
      conditions.length > 0 ? `WHERE ${conditions.join(" AND ")}` : "",
      context.checking ? `LIMIT ${CHECKED_ROWS}` : "",
    ];
    return { path, columns, rows: await session.copyOut(sql.join(" "), path) };
  });
  const raw = await storeFetched(fetched, node, context);
  await rm(path);
  return raw;
};
