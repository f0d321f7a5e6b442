import { OnefoldError } from "./errors.js";
import { suggest } from "./words.js";

export const COLUMN_TYPES = [
  "text",
  "integer",
  "decimal",
  "float",
  "boolean",
  "date",
  "timestamp",
  "timestamptz",
  "json",
] as const;

export type ColumnType = (typeof COLUMN_TYPES)[number];

export interface Origin {
  readonly table: string;
  readonly column: string;
}

export interface Column {
  readonly name: string;
  readonly type: ColumnType;
  /** Digits after the point, for a decimal. */
  readonly scale?: number;
  /** Named under `columns`. Undeclared text may really be numbers or dates, so nothing orders by it. */
  readonly declared?: boolean;
  /** From a file that looks saved where the decimal mark is a comma, so that `1.234` may be a thousand and more. */
  readonly decimalComma?: boolean;
  /** The source columns that the values come from. */
  readonly origins?: readonly Origin[];
}

/** A BIGINT in every table's relation: unique, rising in the table's row order, and not always dense. */
export const ORDER = "__order";

/** The two text halves of a record's name, `TABLE:KEY`, in the relation of a table that has `records`. */
export const RECORD_SOURCE = "__record_source";
export const RECORD_KEY = "__record_key";

export const LINEAGE: readonly Column[] = [
  { name: "_source", type: "text" },
  { name: "_file", type: "text" },
  { name: "_row", type: "integer" },
];

/** A table is immutable data that describes rows held by an engine. */
export interface Table {
  /** SQL that can follow `FROM`: a name, or a query in brackets. It may hold more columns than are listed here. */
  readonly relation: string;
  readonly rows: number;
  readonly columns: readonly Column[];
  /** Columns such as `_row` and `_match`, which expressions can use and only `lineage: true` writes. */
  readonly lineage: readonly Column[];
  /** A plain scan of the relation comes in row order, so nothing needs to sort by `ORDER`. */
  readonly sorted: boolean;
  /** Present when the rows have record names: the keyed tables that named them, and the key's columns if still there. */
  readonly records?: { readonly sources: readonly string[]; readonly key: readonly string[] };
  /** The run's folder keeps every row of this table, and not only the first ones. */
  readonly keepWhole?: boolean;
}

/** Column names match regardless of case and outer spaces. */
export function foldName(name: string): string {
  return name.trim().toLowerCase();
}

export function findColumn(columns: readonly Column[], name: string): Column | undefined {
  const folded = foldName(name);
  return columns.find((column) => foldName(column.name) === folded);
}

/** `owner` completes "… has no column": usually the table's name. */
export function requireColumn(table: Table, name: string, owner: string): Column {
  const column = findColumn(table.columns, name) ?? findColumn(table.lineage, name);
  if (column) return column;
  const known = table.columns.map((each) => each.name);
  throw new OnefoldError("data", `${owner} has no column ${name}. ${suggest(name, known, "columns")}`);
}

/** Refuses to order by undeclared text, where 10 would come before 9. `use` is the setting that wants the order. */
export function requireOrderable(column: Column, use: string): Column {
  if (column.type !== "text" || column.declared) return column;
  throw new OnefoldError(
    "usage",
    `${use} orders by ${column.name}, whose type is not declared. Add it under columns, as in "${column.name}: date" or "${column.name}: decimal".`,
  );
}

const LINEAGE_NAMES = ["_source", "_file", "_row", "_match", "_index"];

/** What generated SQL calls the values that it sets beside a table's own. */
const WORKING_NAMES =
  "at both broken compared copy failed fault first gone head id kept key left matched new order place position raw reason rank record_key record_source right rows same_order score status value written";

/** A plain object cannot hold a key called `__proto__`. */
const RESERVED_NAME = new RegExp(`^(rowid|__proto__|__(${WORKING_NAMES.replaceAll(" ", "|")}))$`);

/**
 * Makes names fit for one table: a blank one becomes `column_3`, and a repeated or reserved one gains `_2`.
 * The names of lineage columns are reserved in a table that has or will have them.
 */
export function uniqueNames(names: readonly string[], hasLineage: boolean = true): string[] {
  const written = new Set(names.map(foldName));
  const taken = new Set([
    ...(hasLineage ? LINEAGE_NAMES : []),
    ...[...written].filter((name) => RESERVED_NAME.test(name)),
  ]);
  return names.map((raw, position) => {
    const base = raw.trim() || `column_${position + 1}`;
    const belongsToAnother = (name: string): boolean => name !== raw.trim() && written.has(foldName(name));
    let name = base;
    for (let copy = 2; taken.has(foldName(name)) || belongsToAnother(name); copy++) name = `${base}_${copy}`;
    taken.add(foldName(name));
    return name;
  });
}

/** The origins of all these columns, each once. */
export function originsOf(columns: readonly Column[]): Origin[] {
  const all = columns.flatMap((column) => column.origins ?? []);
  return [...new Map(all.map((origin) => [`${origin.table}:${origin.column}`, origin])).values()];
}
