import type { FieldKind } from "../../core/field-kinds.js";
import { findColumn, type Table } from "../../core/table.js";
import type { LocalEngine } from "../../engines/duckdb/engine.js";
import { inferTables } from "../../steps/records/infer-tables.js";
import type { EntityProposal } from "./profile.js";
import type { Profiled } from "./profile-file.js";

const NAMING_KINDS: readonly FieldKind[] = ["personName", "familyName", "orgName"];

function keyed({ profile: { name, key }, table }: Profiled): Table {
  return key ? { ...table, records: { sources: [name], key: [key] } } : table;
}

/** The files whose rows are people or organisations, if there are any. */
export async function findEntities(
  local: LocalEngine,
  files: readonly Profiled[],
): Promise<EntityProposal | undefined> {
  const filled = files.filter(({ table }) => table.rows > 0);
  const alone = await Promise.all(filled.map((file) => inferTables(local, [keyed(file)], false)));
  const named = filled.filter(({ table }, at) =>
    alone[at].fields.some(
      ({ column, kind }) => NAMING_KINDS.includes(kind) && findColumn(table.columns, column)?.type === "text",
    ),
  );
  if (named.length === 0) return undefined;
  const { fields, tables } =
    named.length === 1 ? alone[filled.indexOf(named[0])] : await inferTables(local, named.map(keyed), false);
  const sources = tables.map(({ renames, wholeName }, at) => ({
    name: named[at].profile.name,
    renames: Object.fromEntries(renames),
    wholeName,
  }));
  // An amount says what happened to someone, and not who they are.
  const amounts = named.flatMap(({ profile }) =>
    profile.columns.filter(({ type }) => type === "decimal" || type === "float"),
  );
  return { fields: fields.filter(({ column }) => !amounts.some(({ name }) => name === column)), sources };
}
