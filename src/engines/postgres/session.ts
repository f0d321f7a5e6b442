import { createReadStream, createWriteStream } from "node:fs";
import { pipeline } from "node:stream/promises";
import pg from "pg";
import copyStreams from "pg-copy-streams";
import { type Address, labelOf } from "./address.js";
import { connect } from "./connect.js";
import { postgresError } from "./errors.js";

const CHUNK_BYTES = 2 ** 20;
const CANCEL_MS = 2000;

export const literal: (text: string) => string = pg.escapeLiteral;

export interface SessionOptions {
  readonly timezone: string;
  readonly signal: AbortSignal;
}

/** Every setting is local to the transaction, so that none outlives it behind a connection pooler. */
function settings(timezone: string): string {
  return `SET LOCAL TimeZone = ${literal(timezone)};
    SET LOCAL DateStyle = ISO;
    SET LOCAL IntervalStyle = iso_8601;
    SET LOCAL extra_float_digits = 3;
    SET LOCAL bytea_output = hex;
    SET LOCAL idle_in_transaction_session_timeout = 0;
    SET LOCAL tcp_keepalives_idle = 60;
    SELECT set_config('lock_timeout', '10min', true) WHERE current_setting('lock_timeout') = '0'`;
}

/** One transaction on its own connection. Failures are `OnefoldError`s, and closing it uncommitted rolls it back. */
export class Session {
  readonly #client: pg.Client;
  readonly #address: Address;
  readonly #signal: AbortSignal;
  #backend?: number;
  /** Why the connection ended, if it has. */
  #lost?: unknown;

  private constructor(client: pg.Client, address: Address, signal: AbortSignal) {
    this.#client = client;
    this.#address = address;
    this.#signal = signal;
    client.on("error", (error) => {
      this.#lost ??= error;
    });
  }

  static async begin(address: Address, access: "read" | "write", options: SessionOptions): Promise<Session> {
    const session = new Session(await connect(address, options.signal), address, options.signal);
    // Unlike a serializable one, a transaction at these levels cannot be refused at its commit.
    const mode = access === "read" ? "REPEATABLE READ READ ONLY" : "READ COMMITTED";
    try {
      await session.execute(`BEGIN ISOLATION LEVEL ${mode}; ${settings(options.timezone)}`);
      [{ pid: session.#backend }] = await session.query<{ pid: number }>("SELECT pg_backend_pid() AS pid");
      return session;
    } catch (error) {
      await session.close();
      throw error;
    }
  }

  /** Runs `work` in a transaction of its own, which is rolled back unless `work` commits it. */
  static async use<T>(
    address: Address,
    access: "read" | "write",
    options: SessionOptions,
    work: (session: Session) => Promise<T>,
  ): Promise<T> {
    const session = await Session.begin(address, access, options);
    try {
      return await work(session);
    } finally {
      await session.close();
    }
  }

  async execute(statements: string): Promise<void> {
    await this.#cancellable(() => this.#client.query(statements));
  }

  async query<Result>(sql: string, values: unknown[] = []): Promise<Result[]> {
    return (await this.#cancellable(() => this.#client.query(sql, values))).rows;
  }

  /** The columns of what can follow `FROM`. A column of a domain has the domain's base type. */
  async describe(from: string): Promise<pg.FieldDef[]> {
    // The extended protocol takes one statement only, so a user's query cannot end the read-only transaction.
    const query = { text: `SELECT * FROM ${from} AS q LIMIT 0`, queryMode: "extended" };
    return (await this.#cancellable(() => this.#client.query(query))).fields;
  }

  /** Writes a query's rows to a CSV file with a header, and returns the server's count of them. */
  copyOut(sql: string, path: string): Promise<number> {
    return this.#cancellable(async () => {
      const rows = this.#client.query(copyStreams.to(`COPY (${sql}) TO STDOUT (FORMAT csv, HEADER)`));
      await pipeline(rows, createWriteStream(path, { highWaterMark: CHUNK_BYTES }));
      // The count comes after the last row, and is sure to be here once another statement has been answered.
      await this.#client.query("SELECT");
      return rows.rowCount;
    });
  }

  /** Loads a CSV file without a header into `target`, a table with its list of columns. */
  copyIn(target: string, path: string): Promise<void> {
    return this.#cancellable(async () => {
      const sink = this.#client.query(copyStreams.from(`COPY ${target} FROM STDIN (FORMAT csv)`));
      const failed = new Promise<never>((_, reject) => sink.on("error", reject));
      failed.catch(() => {});
      // One chunk at a time: the sink throws where nothing can catch it if it fails with chunks queued.
      for await (const chunk of createReadStream(path, { highWaterMark: CHUNK_BYTES })) {
        await Promise.race([failed, new Promise((written) => sink.write(chunk, written))]);
      }
      await Promise.race([failed, new Promise((ended) => sink.end(ended))]);
    });
  }

  /** Cancelling does not stop a commit: by then the run has promised these rows. */
  async commit(): Promise<void> {
    await this.#translated(() => this.#client.query("COMMIT"));
  }

  async close(): Promise<void> {
    const ending = this.#client.end();
    // A server that has stopped answering would never close its side.
    this.#client.connection.stream.once("finish", () => this.#client.connection.stream.destroy()).resume();
    await ending;
  }

  async #translated<T>(work: () => Promise<T>): Promise<T> {
    try {
      return await work();
    } catch (error) {
      const isLocalFile = !this.#lost && error instanceof Error && "syscall" in error;
      throw isLocalFile ? error : postgresError(this.#lost ?? error, labelOf(this.#address));
    }
  }

  async #cancellable<T>(work: () => Promise<T>): Promise<T> {
    this.#signal.throwIfAborted();
    const cancel = (): void => void this.#cancel();
    this.#signal.addEventListener("abort", cancel);
    try {
      return await this.#translated(work);
    } finally {
      this.#signal.removeEventListener("abort", cancel);
    }
  }

  /** Hanging up is not enough: the server would work on, and hold its locks, until it next had something to send. */
  async #cancel(): Promise<void> {
    const hangUp = setTimeout(() => this.#client.connection.stream.destroy(), CANCEL_MS).unref();
    const options = { timezone: "UTC", signal: AbortSignal.timeout(CANCEL_MS) };
    const stop = (other: Session): Promise<unknown> => other.query("SELECT pg_cancel_backend($1)", [this.#backend]);
    if (this.#backend) await Session.use(this.#address, "read", options, stop).catch(() => {});
    clearTimeout(hangUp);
    this.#client.connection.stream.destroy();
  }
}
