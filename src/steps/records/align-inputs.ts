import { OnefoldError } from "../../core/errors.js";
import type { Field } from "../../core/field-kinds.js";
import type { ResolveSpec } from "../../core/pipeline/step-schema.js";
import { carried, quoteName } from "../../core/sql.js";
import type { Finding, TableFigures } from "../../core/summary.js";
import { type Column, findColumn, foldName, originsOf, type Table, uniqueNames } from "../../core/table.js";
import { listed, nearest, suggest } from "../../core/words.js";
import type { Dialect, Engine } from "../../engines/engine.js";
import type { TableAlignment } from "../../matching/infer/infer-fields.js";
import { type Layer, stackTables } from "../../tables/stack.js";

/** A step's inputs as one table, with what its columns mean. */
export interface Aligned {
  readonly table: Table;
  readonly fields: readonly Field[];
  /** Input columns that go by another name in `table`. */
  readonly aliases: Readonly<Record<string, string>>;
  /** The columns that were inferred to be row numbers or keys. */
  readonly surrogates: readonly string[];
  readonly figures: Pick<TableFigures, "inferred" | "aligned">;
  readonly warnings: readonly Omit<Finding, "table">[];
  /** The column that a setting names, under either name. */
  column(name: string, setting: string): Column;
}

interface AlignOptions {
  readonly fields: ResolveSpec["fields"];
  /** Names that the step needs for columns of its own. */
  readonly reserved?: readonly string[];
  /** Rows of one input are never compared with each other, so a column that only one has is no evidence. */
  readonly sharedOnly?: boolean;
}

function reshaped(table: Table, { renames, wholeName }: TableAlignment, dialect: Dialect): Table {
  if (renames.size === 0 && !wholeName) return table;
  const columns = table.columns.map((column) => ({ ...column, name: renames.get(column.name) ?? column.name }));
  const list = table.columns.map(({ name }, at) => `${quoteName(name)} AS ${quoteName(columns[at].name)}`);
  if (wholeName) {
    const parts = wholeName.parts.map((name) => findColumn(table.columns, name) as Column);
    const texts = parts.map((part) => `nullif(${dialect.asText(quoteName(part.name), part)}, '')`);
    list.push(`nullif(concat_ws(' ', ${texts.join(", ")}), '') AS ${quoteName(wholeName.column)}`);
    columns.push({ name: wholeName.column, type: "text", origins: originsOf(parts) });
  }
  const records = table.records && { ...table.records, key: table.records.key.map((key) => renames.get(key) ?? key) };
  return {
    ...table,
    columns,
    records,
    relation: `(SELECT ${list.join(", ")}, ${carried(table)} FROM ${table.relation})`,
  };
}

const SHORTEST_TO_GUESS = 5;

/** A field that an input lacks while it has a column of nearly that name, which is then not compared. */
function misspeltFields(fields: readonly Field[], layers: readonly Layer[]): Aligned["warnings"] {
  const compared = fields.map(({ column }): Column => ({ name: column, type: "text" }));
  return layers.flatMap(({ name, table }) => {
    const unused = table.columns.flatMap((column) => (findColumn(compared, column.name) ? [] : [column.name]));
    return fields.flatMap(({ column }) => {
      // Any short name is within a slip or two of any other.
      const likely =
        column.length >= SHORTEST_TO_GUESS && !findColumn(table.columns, column) && nearest(column, unused);
      if (!likely) return [];
      const message = `${name} has no ${column} to compare. If its ${likely} is that, rename it there with columns: { ${column}: { from: ${likely} } }.`;
      return [{ code: "missingField", message, count: table.rows, samples: [{ column, input: name }] }];
    });
  });
}

/** Stacks the inputs. Without `fields` their kinds are inferred, and columns that mean the same become one. */
export async function alignInputs(engine: Engine, layers: readonly Layer[], options: AlignOptions): Promise<Aligned> {
  const { fields: given, reserved = [], sharedOnly = false } = options;
  const tables = layers.map(({ table }) => table);
  const inference = given
    ? undefined
    : await (await import("./infer-tables.js")).inferTables(engine, tables, sharedOnly);

  const everyName = [...new Set(tables.flatMap(({ columns }) => columns.map(({ name }) => foldName(name))))];
  const spare = uniqueNames([...reserved, ...everyName]).slice(reserved.length);
  const unreserved = (name: string): string =>
    reserved.includes(foldName(name)) ? spare[everyName.indexOf(foldName(name))] : name;
  const aliases = new Map<string, string>();
  const renamed = layers.map(({ name, table }, at): Layer => {
    const alignment = inference?.tables[at];
    const pairs = table.columns.map(
      (own) => [own.name, unreserved(alignment?.renames.get(own.name) ?? own.name)] as const,
    );
    const renames = new Map(pairs.filter(([own, common]) => own !== common));
    for (const [own, common] of renames) aliases.set(own, common);
    return { name, table: reshaped(table, { ...alignment, renames }, engine.dialect) };
  });
  const { table } = await stackTables(engine, renamed);

  const column = (name: string, setting: string): Column => {
    const alias = [...aliases].find(([own]) => foldName(own) === foldName(name))?.[1];
    const found = findColumn(table.columns, name) ?? findColumn(table.columns, alias ?? name);
    if (found) return found;
    const known = table.columns.map((each) => each.name);
    const inputs = listed(layers.map((layer) => layer.name));
    throw new OnefoldError(
      "data",
      `${setting} names ${name}, which is no column of ${inputs}. ${suggest(name, known, "columns")}`,
    );
  };
  const written = Object.entries(given ?? {}).map(
    ([name, field]): Field => ({ column: name, ...(typeof field === "string" ? { kind: field } : field) }),
  );
  const fields = (inference?.fields ?? written).map((field) => ({
    ...field,
    column: column(field.column, "fields").name,
  }));
  const warnings = given ? misspeltFields(fields, renamed) : [];
  const aligned = Object.fromEntries(aliases);
  const figures = { ...(inference && { inferred: fields }), ...(aliases.size > 0 && { aligned }) };
  const surrogates = inference?.surrogates.map(unreserved) ?? [];
  return { table, fields, surrogates, aliases: aligned, figures, warnings, column };
}
