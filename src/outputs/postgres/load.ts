import { OnefoldError, within } from "../../core/errors.js";
import type { Session } from "../../engines/postgres/session.js";

/** One output as plain data, so that a later run can repeat it. Names are SQL, and nothing in it is secret. */
export type Load = {
  /** The table as the pipeline spells it, for messages. */
  label: string;
  table: string;
  columns: string[];
  /** The name of the CSV file that holds the rows. */
  file: string;
  /** The column definitions of a table that does not exist yet. */
  create?: string[];
  /** A condition for the rows that the load replaces. */
  clear?: string;
  /** What an upsert matches on. */
  key?: string[];
  takesCopy: boolean;
};

export function isAppend({ clear, key }: Load): boolean {
  return clear === undefined && key === undefined;
}

/** Refuses a load that the user may not carry out, without trying it. */
export async function requireRights(session: Session, { table, create, clear, key }: Load): Promise<void> {
  const schema = "CASE WHEN cardinality(parse_ident($1)) = 2 THEN (parse_ident($1))[1] ELSE current_schema() END";
  const rights: Record<string, string | undefined> = create
    ? {
        "create the table, or its schema does not exist": `has_schema_privilege(to_regnamespace(quote_ident(${schema})), 'CREATE')`,
      }
    : {
        "insert into the table": "has_any_column_privilege($1, 'INSERT')",
        "delete from the table": clear && "has_table_privilege($1, 'DELETE')",
        "update the table": key && "has_any_column_privilege($1, 'UPDATE')",
      };
  for (const [action, test] of Object.entries(rights)) {
    if (!test) continue;
    const [{ granted }] = await session.query<{ granted: boolean | null }>(`SELECT ${test} AS granted`, [table]);
    if (!granted) throw new OnefoldError("io", `this user may not ${action}.`);
  }
}

const INCOMING = "pg_temp.onefold_incoming";

/** Needs no unique index, unlike `ON CONFLICT`, and leaves unchanged rows alone, so their triggers do not fire. */
function mergeStatements({ table, columns, key }: Load): string {
  const list = (alias: string, names: string[]): string => names.map((name) => `${alias}.${name}`).join(", ");
  const insert = `INSERT INTO ${table} (${columns.join(", ")}) OVERRIDING SYSTEM VALUE SELECT * FROM ${INCOMING} AS i`;
  if (!key) return insert;
  const sameKey = key.map((name) => `t.${name} = i.${name}`).join(" AND ");
  const values = columns.filter((name) => !key.includes(name));
  // Compared as text, because some types, json among them, have no equality.
  const update = `UPDATE ${table} AS t SET (${values.join(", ")}) = ROW(${list("i", values)}) FROM ${INCOMING} AS i
    WHERE ${sameKey} AND ROW(${list("t", values)})::text <> ROW(${list("i", values)})::text;`;
  return `ANALYZE ${INCOMING}; ${values.length > 0 ? update : ""}
    ${insert} WHERE NOT EXISTS (SELECT FROM ${table} AS t WHERE ${sameKey})`;
}

async function fill(session: Session, load: Load, path: string): Promise<void> {
  const { table, create, key } = load;
  const columns = load.columns.join(", ");
  if (create) await session.execute(`CREATE TABLE ${table} (${create.join(", ")})`);
  if (create || (load.takesCopy && !key)) {
    await session.copyIn(`${table} (${columns})`, path);
    if (key) await session.execute(`ALTER TABLE ${table} ADD PRIMARY KEY (${key.join(", ")})`);
    return;
  }
  await session.execute(`CREATE TEMP TABLE ${INCOMING} AS SELECT ${columns} FROM ${table} WITH NO DATA`);
  await session.copyIn(INCOMING, path);
  await session.execute(`${mergeStatements(load)}; DROP TABLE ${INCOMING}`);
}

/**
 * Carries out the loads, given with referenced tables first, and checks every constraint. Only the commit is left.
 * Rows go by `DELETE`: `TRUNCATE` would block readers meanwhile, and show an empty table to one with an older snapshot.
 */
export async function applyLoads(
  session: Session,
  loads: readonly Load[],
  pathOf: (file: string) => string,
): Promise<void> {
  const contested = loads.filter((load) => !load.create && !isAppend(load)).map(({ table }) => table);
  // Without the lock, two loads at once would each miss the other's rows, and leave both sets.
  if (contested.length > 0) await session.execute(`LOCK ${contested.sort().join(", ")} IN SHARE ROW EXCLUSIVE MODE`);
  await session.execute("SET CONSTRAINTS ALL DEFERRED");
  for (const { label, table, create, clear } of loads.toReversed()) {
    if (clear && !create) await within(label, () => session.execute(`DELETE FROM ${table} WHERE ${clear}`));
  }
  for (const load of loads) await within(load.label, () => fill(session, load, pathOf(load.file)));
  await session.execute(`SET CONSTRAINTS ALL IMMEDIATE;
    SELECT set_config('synchronous_commit', 'on', true) WHERE current_setting('synchronous_commit') = 'off'`);
}
