import { type Column, foldName, uniqueNames } from "../../core/table.js";
import { duckdbDialect } from "../../engines/duckdb/dialect.js";
import type { Declaration } from "../../tables/columns/declarations.js";
import { plainCast } from "../file/delimited/plain-casts.js";
import { type Field, Kind } from "./field.js";
import { numberType } from "./number-shape.js";
import type { Namesakes, RecordStage } from "./record-stage.js";

export interface StagedColumn {
  readonly column: Column;
  /** SQL over the staged cells, which are called `c0`, `c1` and so on. */
  readonly value: string;
  readonly namesakes: Namesakes;
}

function kindsOf(fields: readonly Field[]): number {
  return fields.reduce((kinds, field) => kinds | field.kinds, 0);
}

/** Numbers that are declared as text stay as written: as decimals, 1.1 and 1.10 would become one. */
function typeOf(fields: readonly Field[], isDeclaredText: boolean): Pick<Column, "type" | "scale"> {
  const kinds = kindsOf(fields);
  if (kinds & Kind.array) return { type: "json" };
  if (kinds === Kind.number && !isDeclaredText) return numberType(fields);
  return { type: kinds === Kind.boolean ? "boolean" : "text" };
}

function decoded(fields: readonly Field[], type: Pick<Column, "type" | "scale">): string {
  const cells = fields.map(({ slot }) => `c${slot}`);
  const token = cells.length === 1 ? cells[0] : `coalesce(${cells.join(", ")})`;
  if (type.type !== "text") return `CAST(${token} AS ${duckdbDialect.typeName(type)})`;
  // Only an escape puts a quote inside a string, and `replace` is far quicker than `trim`.
  const unquoted = `replace(${token}, '"', '')`;
  if (!(kindsOf(fields) & Kind.escapedString)) return unquoted;
  return `CASE WHEN contains(${token}, '\\') THEN json_extract_string(${token}, '$') ELSE ${unquoted} END`;
}

/** The fields of each column. */
function groupFields({ scanner, namesakes }: RecordStage): Field[][] {
  const groups = new Map<Namesakes | Field, Field[]>();
  for (const field of scanner.root.leaves()) {
    const key = namesakes[field.slot].clash ? field : namesakes[field.slot];
    groups.set(key, [...(groups.get(key) ?? []), field]);
  }
  return [...groups.values()];
}

/** Among clashing fields, which keeps the plain name never depends on the order of keys or records. */
function nameFields(fields: readonly Field[]): Map<Field, string> {
  const ranked = fields.toSorted((a, b) => a.depth - b.depth || Number(a.name < b.name) - Number(a.name > b.name));
  const names = uniqueNames(ranked.map((field) => field.name.trim() || `column_${fields.indexOf(field) + 1}`));
  return new Map(ranked.map((field, rank) => [field, names[rank]]));
}

/** The columns of all the staged records together, each with the narrowest type that loses nothing. */
export function stageColumns(stage: RecordStage, declarations: readonly Declaration[]): StagedColumn[] {
  const groups = groupFields(stage);
  const names = nameFields(groups.map(([first]) => first));
  const texts = new Set(declarations.flatMap(({ from, type }) => (type === "text" ? [foldName(from)] : [])));
  return groups.map((fields) => {
    const name = names.get(fields[0]) as string;
    const type = typeOf(fields, texts.has(foldName(name)));
    const column = { name, ...type };
    return { column, value: decoded(fields, type), namesakes: stage.namesakes[fields[0].slot] };
  });
}

/** A column declared as a date or time is cast as it loads, which saves a copy of the table if it is all ISO. */
export function withPlainDates(columns: readonly StagedColumn[], declarations: readonly Declaration[]): StagedColumn[] {
  return columns.map((staged, position) => {
    const [declared, ...others] = declarations.filter(({ from }) => foldName(from) === foldName(staged.column.name));
    const { type = "text", format, nulls } = declared ?? {};
    if (staged.column.type !== "text" || !/^(date|time)/.test(type) || others.length > 0 || format || nulls)
      return staged;
    const column = { name: staged.column.name, type };
    return { ...staged, column, value: plainCast(staged.value, column, position) };
  });
}
