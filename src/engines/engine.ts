import type { Row } from "../core/summary.js";
import type { Column, Table } from "../core/table.js";
import type { Matcher } from "./matcher.js";

/** The SQL that differs between engines. Each method takes SQL expressions and returns one. */
export interface Dialect {
  literal(text: string): string;
  typeName(column: Pick<Column, "type" | "scale">): string;
  /** A value of this type as text, spelt as outputs spell it. */
  asText(value: string, column: Pick<Column, "type" | "scale">): string;
  /** Where a cast reads a wall time that daylight saving repeats as the earlier instant: the later one instead. */
  laterInstant?(cast: string): string;
  /** The text without the spaces around it, of any width. */
  trim(text: string): string;
  /** Whether the regular expression matches anywhere in the text. */
  matches(text: string, pattern: string): string;
  /** A group of the first match, or null where there is none or it is empty. */
  extract(text: string, pattern: string, group: number): string;
  /** Replaces every match. In `replacement`, `$1` is the first group. */
  replaceAll(text: string, pattern: string, replacement: string): string;
  /** A JSON object, as a `json` value, from names and their values. */
  jsonObject(entries: readonly (readonly [name: string, value: string])[]): string;
  /** The text as a `json` value, or null if it is not JSON. */
  parseJson(text: string): string;
  /** A compact JSON array of text values, as text. */
  jsonArray(values: readonly string[]): string;
  /** In a select list: one row for each whole number from `first` to `last`. */
  series(first: string, last: string): string;
  /** A select list: one row for each of these values of one type, as `item`, and its `place` among them from 0. */
  eachOf(values: readonly string[]): string;
  /** An aggregate that counts distinct integers within known bounds, where the engine has a faster way to. */
  countDistinctBetween?(value: string, low: bigint, high: bigint): string;
  /** The value at `place`, counted from 1. */
  nth(place: string, values: readonly string[]): string;
  /** A fast 64-bit hash of the values. Each engine has its own. */
  fingerprint(values: readonly string[]): string;
  /** An aggregate: the value, even a null, in the row whose `rank` is least or greatest. `rank` may be `(a, b)`. */
  valueAt(end: "least" | "greatest", value: string, rank: string): string;
  /** An aggregate: the values that are not null as a `json` array, in order of `rank`. Null where there is none. */
  jsonList(value: string, column: Pick<Column, "type" | "scale">, rank: string): string;
}

/** Rows that an engine has computed once and holds until it closes. */
export interface Stored {
  readonly relation: string;
  readonly rows: number;
  /** A plain scan returns the rows in the order that the query gave them. */
  readonly sorted: boolean;
}

export interface FileScan {
  readonly paths: readonly string[];
  /** The columns of Parquet files, which become `c0`, `c1` and so on. Without them, `c0` is each line of text. */
  readonly columns?: readonly Column[];
  /** What to keep of each row: a select list over `from(rows)`, which must pass on all the columns of `rows`. */
  readonly select: { readonly list: string; from(rows: string): string };
}

export interface Scanned {
  /** Has the selected columns, the index of the row's `__file`, and its place `__in_file` and `__in_all`, from 0. */
  readonly relation: string;
  /** By file. */
  readonly rows: readonly number[];
}

/** The files that a cluster can read for itself. SQL given to it is Spark's. */
export interface SharedStorage {
  holds(path: string): boolean;
  /** Nothing, if the cluster cannot read these files after all. */
  scan(files: FileScan): Promise<Scanned | undefined>;
}

/** What runs a pipeline's relational work. Calls may overlap. Failures are `OnefoldError`s. */
export interface Engine {
  readonly dialect: Dialect;
  readonly storage?: SharedStorage;
  /** For small results only. Big integers and decimals come back as strings. */
  query<Result = Row>(sql: string): Promise<Result[]>;
  /** The columns that a query would have, without running it. */
  describe(sql: string): Promise<DescribedColumn[]>;
  /** For an engine that can round one decimal to fit another's type: the scales that it would round to in this query. */
  roundedScales?(sql: string): Promise<number[]>;
  store(sql: string): Promise<Stored>;
  /** Like `store`, and adds the `ORDER` column, rising in the order that the query gave its rows. */
  storeNumbered(sql: string): Promise<Stored>;
  /**
   * Where the engine has a faster way than a join: stores two sorted relations that have the same values of `ORDER`
   * as one. The second calls that column `__same_order`.
   */
  storeSideBySide?(left: string, right: string): Promise<Stored>;
  /** For an engine that one machine's memory bounds: a way to build a large table in parts. */
  readonly parts?: {
    /** How many rows of so many columns one query should sort. */
    mostRows(columns: number): number;
    /** Like `storeNumbered`, for each query's rows in turn. */
    storeNumbered(queries: readonly string[]): Promise<Stored>;
  };
  /** Frees rows that nothing will read again. */
  release(stored: Stored): Promise<void>;
  /** Brings a table from the local engine, where sources are read, into this one. */
  fromLocal(table: Table): Promise<Table>;
  /** Lets the local engine, where outputs are written, read a table of this one. */
  toLocal(table: Table): Promise<Table>;
  /** Fills an empty folder with the table as Parquet files, in a folder such as `region=North` for each value of `by`. */
  writePartitions(table: Table, by: readonly Column[], folder: string): Promise<void>;
  matcher(): Promise<Matcher>;
  close(): Promise<void>;
}

export interface DescribedColumn extends Column {
  /**
   * For a column whose type in the engine is none of ours, such as a list or a time of day:
   * SQL that turns the value into `type`.
   */
  readonly convert?: (value: string) => string;
}

/** Runs one row of aggregates over `from`, and returns each as a number under its name. */
export async function countAll<Name extends string>(
  engine: Engine,
  from: string,
  aggregates: Record<Name, string>,
): Promise<Record<Name, number>> {
  const entries = Object.entries<string>(aggregates);
  const list = entries.map(([, aggregate], position) => `${aggregate} AS c${position}`);
  const [row] = await engine.query(`SELECT ${list.join(", ")} FROM ${from}`);
  const counts = entries.map(([name], position) => [name, Number(row[`c${position}`] ?? 0)]);
  return Object.fromEntries(counts);
}
