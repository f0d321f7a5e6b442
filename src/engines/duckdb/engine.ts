import { type DuckDBConnection, DuckDBInstance, type DuckDBValue } from "@duckdb/node-api";
import { OnefoldError } from "../../core/errors.js";
import { nameList } from "../../core/sql.js";
import type { Row } from "../../core/summary.js";
import { type Column, ORDER, type Table } from "../../core/table.js";
import type { DescribedColumn, Engine, Stored } from "../engine.js";
import type { Matcher } from "../matcher.js";
import { type Resources, resourcesOf } from "../resources.js";
import { describeColumn } from "./column-types.js";
import { roundedScales } from "./decimal-casts.js";
import { duckdbDialect } from "./dialect.js";
import { duckdbError } from "./errors.js";

export interface LocalEngineOptions {
  /** Where rows go when they outgrow memory. Without it nothing spills. */
  readonly spillFolder?: string;
  readonly timezone?: string;
  readonly resources?: Resources;
  readonly signal?: AbortSignal;
}

/** DuckDB's own limit leaves out some of its buffers, and JavaScript needs room too. */
const SHARE_OF_MEMORY = 0.7;
/** A cell takes about 16 bytes, and a join that is sorted and stored holds several copies of it at once. */
const BYTES_PER_SORTED_CELL = 80;

/** DuckDB in this process. It reads every source and writes every output, and by default runs the steps too. */
export class LocalEngine implements Engine {
  readonly dialect = duckdbDialect;
  readonly #instance: DuckDBInstance;
  readonly #memoryBytes: number;
  readonly #signal?: AbortSignal;
  readonly #idle: DuckDBConnection[] = [];
  readonly #busy = new Map<DuckDBConnection, Promise<unknown>>();
  #closed = false;
  #tablesMade = 0;

  private constructor(instance: DuckDBInstance, memoryBytes: number, signal?: AbortSignal) {
    this.#memoryBytes = memoryBytes;
    this.#instance = instance;
    this.#signal = signal;
    signal?.addEventListener("abort", this.#interrupt);
  }

  static async open(options: LocalEngineOptions = {}): Promise<LocalEngine> {
    const { spillFolder = "", timezone = "UTC", resources = resourcesOf(), signal } = options;
    const instance = await DuckDBInstance.create(":memory:", {
      threads: String(resources.threads),
      memory_limit: `${Math.floor(resources.memoryBytes * SHARE_OF_MEMORY)}B`,
      temp_directory: spillFolder,
      autoinstall_known_extensions: "false",
      autoload_known_extensions: "false",
    });
    const engine = new LocalEngine(instance, resources.memoryBytes, signal);
    await engine.execute(`SET GLOBAL TimeZone = ${duckdbDialect.literal(timezone)}`);
    return engine;
  }

  readonly #interrupt = (): void => {
    for (const connection of this.#busy.keys()) connection.interrupt();
  };

  /** Lends a connection, for what needs one throughout: a stream, an appender or a temporary table. */
  async withConnection<T>(work: (connection: DuckDBConnection) => Promise<T>): Promise<T> {
    const connection = this.#idle.pop() ?? (this.#closed ? undefined : await this.#instance.connect());
    if (!connection || this.#closed || this.#signal?.aborted) {
      connection?.closeSync();
      throw new OnefoldError("cancelled", "The run was cancelled.");
    }
    try {
      const working = work(connection);
      this.#busy.set(connection, working);
      return await working;
    } catch (error) {
      throw error instanceof Error && "syscall" in error ? error : duckdbError(error);
    } finally {
      this.#busy.delete(connection);
      this.#idle.push(connection);
    }
  }

  /** Runs statements, and returns how many rows the last one wrote. */
  execute(sql: string): Promise<number> {
    return this.withConnection(async (connection) => {
      const reader = await connection.runAndReadAll(sql);
      return Number(reader.getRows()[0]?.[0] ?? 0);
    });
  }

  query<Result = Row>(sql: string, values?: DuckDBValue[]): Promise<Result[]> {
    return this.withConnection(async (connection) => {
      const reader = await connection.runAndReadAll(sql, values);
      return reader.getRowObjectsJson() as Result[];
    });
  }

  describe(sql: string): Promise<DescribedColumn[]> {
    return this.withConnection(async (connection) => {
      const statement = await connection.prepare(sql);
      const columns = Array.from({ length: statement.columnCount }, (_, position) =>
        describeColumn(statement.columnName(position), statement.columnType(position)),
      );
      statement.destroySync();
      return columns;
    });
  }

  roundedScales(sql: string): Promise<number[]> {
    return roundedScales(this, sql);
  }

  /** A name that no table has yet. */
  newTableName(): string {
    return `onefold_${++this.#tablesMade}`;
  }

  async store(sql: string): Promise<Stored> {
    const relation = this.newTableName();
    return { relation, rows: await this.execute(`CREATE TABLE ${relation} AS ${sql}`), sorted: true };
  }

  async storeNumbered(sql: string, later: readonly string[] = []): Promise<Stored> {
    let { relation, rows } = await this.store(sql);
    for (const part of later) rows += await this.execute(`INSERT INTO ${relation} ${part}`);
    return { relation: `(SELECT *, rowid AS ${ORDER} FROM ${relation})`, rows, sorted: true };
  }

  readonly parts: Engine["parts"] = {
    mostRows: (columns) => Math.ceil(this.#memoryBytes / (columns * BYTES_PER_SORTED_CELL)),
    storeNumbered: ([first, ...later]) => this.storeNumbered(first, later),
  };

  /** Never a view: DuckDB pushes a reader's filter below a positional join, which then pairs the wrong rows. */
  storeSideBySide(left: string, right: string): Promise<Stored> {
    const inStep = `CASE WHEN ${ORDER} = __same_order THEN true ELSE error('rows are out of order') END`;
    return this.store(`SELECT * FROM ${left} POSITIONAL JOIN ${right} WHERE ${inStep}`);
  }

  async release({ relation }: Stored): Promise<void> {
    await this.execute(`DROP TABLE ${/onefold_\d+/.exec(relation)?.[0]}`);
  }

  async fromLocal(table: Table): Promise<Table> {
    return table;
  }

  async toLocal(table: Table): Promise<Table> {
    return table;
  }

  async writePartitions({ relation, columns }: Table, by: readonly Column[], folder: string): Promise<void> {
    await this.execute(
      `COPY (SELECT ${nameList(columns)} FROM ${relation}) TO ${duckdbDialect.literal(folder)} (FORMAT parquet, PARTITION_BY (${nameList(by)}))`,
    );
  }

  async matcher(): Promise<Matcher> {
    return (await import("./matcher/matcher.js")).localMatcher(this);
  }

  async close(): Promise<void> {
    this.#closed = true;
    this.#signal?.removeEventListener("abort", this.#interrupt);
    this.#interrupt();
    await Promise.allSettled(this.#busy.values());
    for (const connection of this.#idle.splice(0)) connection.closeSync();
    this.#instance.closeSync();
  }
}
