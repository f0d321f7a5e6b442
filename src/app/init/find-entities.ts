import type { FieldKind } from "../../core/field-kinds.js";
import { findColumn, type Table } from "../../core/table.js";
import type { LocalEngine } from "../../engines/duckdb/engine.js";
import { inferTables } from "../../steps/records/infer-tables.js";
import type { EntityProposal, Subject } from "./profile.js";
import type { Profiled } from "./profile-file.js";

/** People come first, as a list of people may name their employers too. */
const NAMING_KINDS: Readonly<Record<Subject, readonly FieldKind[]>> = {
  people: ["personName", "familyName"],
  organisations: ["orgName"],
};
const SUBJECTS = Object.keys(NAMING_KINDS) as Subject[];

function keyed({ profile: { name, key }, table }: Profiled): Table {
  return key ? { ...table, records: { sources: [name], key: [key] } } : table;
}

async function subjectOf(local: LocalEngine, file: Profiled): Promise<Subject | undefined> {
  if (file.table.rows === 0) return undefined;
  const { fields } = await inferTables(local, [keyed(file)], false);
  const texts = fields.filter(({ column }) => findColumn(file.table.columns, column)?.type === "text");
  return SUBJECTS.find((subject) => texts.some(({ kind }) => NAMING_KINDS[subject].includes(kind)));
}

async function propose(local: LocalEngine, subject: Subject, named: readonly Profiled[]): Promise<EntityProposal> {
  const { fields, tables } = await inferTables(local, named.map(keyed), false);
  const sources = tables.map(({ renames, wholeName }, at) => ({
    name: named[at].profile.name,
    renames: Object.fromEntries(renames),
    wholeName,
  }));
  // An amount says what happened to someone, and not who they are.
  const amounts = named.flatMap(({ profile }) =>
    profile.columns.filter(({ type }) => type === "decimal" || type === "float"),
  );
  return { subject, fields: fields.filter(({ column }) => !amounts.some(({ name }) => name === column)), sources };
}

/** The files whose rows are people, and apart from them those whose rows are organisations. */
export async function findEntities(local: LocalEngine, files: readonly Profiled[]): Promise<EntityProposal[]> {
  const subjects = await Promise.all(files.map((file) => subjectOf(local, file)));
  const filesOf = (subject: Subject): Profiled[] => files.filter((_, at) => subjects[at] === subject);
  const found = SUBJECTS.filter((subject) => subjects.includes(subject));
  return Promise.all(found.map((subject) => propose(local, subject, filesOf(subject))));
}
