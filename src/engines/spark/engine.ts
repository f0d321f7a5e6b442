import { rm } from "node:fs/promises";
import { carriedNames, nameList, quoteName } from "../../core/sql.js";
import type { Row } from "../../core/summary.js";
import { type Column, findColumn, ORDER, type Table } from "../../core/table.js";
import type { LocalEngine } from "../duckdb/engine.js";
import { parquetRelation } from "../duckdb/parquet.js";
import type { DescribedColumn, Engine, Stored } from "../engine.js";
import type { Matcher } from "../matcher.js";
import { backquoted, describeField, schemaOf } from "./column-types.js";
import { addressOf } from "./connect/address.js";
import type { Relation } from "./connect/messages.js";
import { Session } from "./connect/session.js";
import { sparkDialect } from "./dialect.js";
import { moveFiles, readUrl, Staging, writeUrl } from "./staging.js";
import { sharedStorage } from "./storage.js";
import { denseId, rowsIn, sparkSchemaOf, type WrittenFile, writtenFiles } from "./written-files.js";

export interface SparkOptions {
  readonly url: string;
  readonly staging: string;
  /** Node on the executors. Without it, they run a copy of this process's. */
  readonly node?: string;
  /** Where a relative `staging` starts. */
  readonly folder: string;
  readonly timezone: string;
  readonly signal: AbortSignal;
}

/** What the generated SQL relies on, whatever the cluster's defaults. */
const SETTINGS = {
  "spark.sql.ansi.enabled": "true",
  "spark.sql.ansi.doubleQuotedIdentifiers": "true",
  "spark.sql.ansi.enforceReservedKeywords": "false",
  "spark.sql.caseSensitive": "false",
  "spark.sql.parser.escapedStringLiterals": "false",
  "spark.sql.variable.substitute": "false",
  // Every decimal has 38 digits. To compare or combine two, Spark would by default round away part of a fraction.
  "spark.sql.legacy.decimal.retainFractionDigitsOnTruncate": "true",
  "spark.sql.decimalOperations.allowPrecisionLoss": "false",
  "spark.sql.timestampType": "TIMESTAMP_NTZ",
  "spark.sql.parquet.outputTimestampType": "TIMESTAMP_MICROS",
  "spark.sql.files.ignoreCorruptFiles": "false",
  "spark.sql.files.ignoreMissingFiles": "false",
  "mapreduce.fileoutputcommitter.marksuccessfuljobs": "false",
};

/** Up to this many rows are sorted sooner by the local engine than by another job. */
const FEW_ROWS = 100_000;
/** Executors share out a staged file by its row groups, and the client holds one for each thread. */
const ROW_GROUP_ROWS = 61_440;

/** To keep rows in order, the client holds whole row groups, unpacked. Spark's usual ones have millions of rows. */
const SMALL_ROW_GROUPS = { "parquet.block.size": "4194304", "parquet.block.row.count.limit": `${ROW_GROUP_ROWS}` };

const FINAL_SORT = new RegExp(` ORDER BY (\\w+\\.)?${ORDER}$`);

/** All that a table's relation must hold. */
function heldColumns(table: Table): Column[] {
  const carried = carriedNames(table).map(
    (name): Column => findColumn(table.lineage, name) ?? { name, type: name === ORDER ? "integer" : "text" },
  );
  return [...table.columns, ...carried];
}

/** A Spark cluster, over Spark Connect. Whatever it stores is Parquet in the staging folder, so it outlives a worker. */
export class SparkEngine implements Engine {
  readonly dialect = sparkDialect;
  readonly storage = sharedStorage(this);
  readonly local: LocalEngine;
  readonly staging: Staging;
  readonly session: Session;
  readonly options: SparkOptions;
  readonly #paths = new Map<string, string>();
  #viewsMade = 0;

  /** Touches nothing until `open`. */
  constructor(local: LocalEngine, options: SparkOptions) {
    this.local = local;
    this.options = options;
    this.staging = new Staging(options.staging, options.folder);
    this.session = new Session(addressOf(options.url), options.signal);
  }

  async open(): Promise<void> {
    this.staging.create();
    await this.session.open({
      ...SETTINGS,
      "spark.sql.session.timeZone": this.options.timezone,
    });
  }

  query<Result = Row>(sql: string): Promise<Result[]> {
    return this.session.query(sql) as Promise<Result[]>;
  }

  async describe(sql: string): Promise<DescribedColumn[]> {
    return (await this.session.fieldsOf(sql)).map(describeField);
  }

  /** Gives a relation a name that SQL can use. With `list`, the view has only these expressions of it. */
  async view(from: Relation, list?: readonly string[]): Promise<string> {
    const name = `onefold_${++this.#viewsMade}`;
    const input = list ? { project: { input: from, expressions: list.map((sql) => ({ text: { sql } })) } } : from;
    await this.session.run({ view: { input, name } });
    return name;
  }

  async #staged(path: string, schema: string, list?: readonly string[]): Promise<string> {
    const name = await this.view({ read: { files: { format: "parquet", schema, paths: [readUrl(path)] } } }, list);
    this.#paths.set(name, path);
    return name;
  }

  async #write(query: string, options?: Record<string, string>): Promise<{ path: string; files: WrittenFile[] }> {
    const path = this.staging.newPath();
    await this.session.run({ write: { input: { sql: { query } }, format: "parquet", path: writeUrl(path), options } });
    return { path, files: await writtenFiles(this.local, path) };
  }

  /** A scan has no order here, so a sort into row order would be wasted. */
  async store(sql: string): Promise<Stored> {
    const { path, files } = await this.#write(sql.replace(FINAL_SORT, ""));
    const relation = await this.#staged(path, await sparkSchemaOf(this.local, files[0]));
    return { relation, rows: rowsIn(files), sorted: false };
  }

  async storeNumbered(sql: string): Promise<Stored> {
    const { path, files } = await this.#write(`SELECT *, monotonically_increasing_id() AS ${ORDER} FROM (${sql})`);
    const schema = await sparkSchemaOf(this.local, files[0]);
    const names: string[] = JSON.parse(schema).fields.map(({ name }: Column) => backquoted(name));
    const relation = await this.#staged(path, schema, names.with(-1, `${denseId(ORDER, files)} AS ${ORDER}`));
    return { relation, rows: rowsIn(files), sorted: false };
  }

  async release({ relation }: Stored): Promise<void> {
    await rm(this.#paths.get(relation) as string, { recursive: true });
  }

  async fromLocal(table: Table): Promise<Table> {
    const { dialect } = this.local;
    const columns = heldColumns(table);
    const list = columns.map((column) => {
      const type = dialect.typeName(column.type === "json" ? { type: "text" } : column);
      return `CAST(${quoteName(column.name)} AS ${type}) AS ${quoteName(column.name)}`;
    });
    const path = this.staging.newPath();
    await this.local.execute(
      `COPY (SELECT ${list.join(", ")} FROM ${table.relation}) TO ${dialect.literal(path)}
       (FORMAT parquet, ROW_GROUP_SIZE ${ROW_GROUP_ROWS}, PRESERVE_ORDER false)`,
    );
    return { ...table, relation: await this.#staged(path, schemaOf(columns)), sorted: false };
  }

  async toLocal(table: Table): Promise<Table> {
    const columns = heldColumns(table).filter((column, at, all) => findColumn(all, column.name) === all[at]);
    const sorted = table.rows > FEW_ROWS;
    const query = `SELECT ${nameList(columns)} FROM ${table.relation}${sorted ? ` ORDER BY ${ORDER}` : ""}`;
    const { files } = await this.#write(query, SMALL_ROW_GROUPS);
    const list = columns.map((column) => {
      const name = quoteName(column.name);
      return `CAST(${name} AS ${this.local.dialect.typeName(column)}) AS ${name}`;
    });
    const relation = `(SELECT ${list.join(", ")} FROM ${parquetRelation(files.map(({ path }) => path))})`;
    return { ...table, relation, sorted };
  }

  async writePartitions({ relation, columns }: Table, by: readonly Column[], folder: string): Promise<void> {
    const path = this.staging.newPath();
    const query = `SELECT /*+ REBALANCE(${nameList(by)}) */ ${nameList(columns)} FROM ${relation}`;
    const partitionBy = by.map(({ name }) => name);
    await this.session.run({
      write: { input: { sql: { query } }, format: "parquet", path: writeUrl(path), partitionBy },
    });
    await moveFiles(path, folder);
  }

  async matcher(): Promise<Matcher> {
    return (await import("./matcher/matcher.js")).sparkMatcher(this);
  }

  async close(): Promise<void> {
    await this.session.close();
    await this.staging.remove();
  }
}
