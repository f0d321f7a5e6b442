import { randomUUID } from "node:crypto";
import { Client, credentials, Metadata, type ServiceError } from "@grpc/grpc-js";
import { OnefoldError } from "../../../core/errors.js";
import type { Row } from "../../../core/summary.js";
import type { Address } from "./address.js";
import { arrowRows } from "./arrow-rows.js";
import { sparkError } from "./errors.js";
import { type Command, type Field, type Method, methodOf, type Relation } from "./messages.js";

const OPEN_MS = 60_000;
const CLOSE_MS = 15_000;
const INTERRUPT_ALL = 1;

const CHANNEL_OPTIONS = {
  "grpc.max_receive_message_length": 128 * 2 ** 20,
  // A long query is silent, so only a ping finds that the server has gone. By default it allows one in five minutes.
  "grpc.keepalive_time_ms": 310_000,
};

const cancelled = (): OnefoldError => new OnefoldError("cancelled", "The run was cancelled.");

/** One session of a Spark Connect server. Its settings and views are its own, and end with it. */
export class Session {
  readonly #address: Address;
  readonly #client: Client;
  readonly #metadata = new Metadata();
  readonly #envelope: object;
  readonly #signal: AbortSignal;
  readonly #calls = new Set<{ cancel(): void }>();
  #isOpen = false;
  #isStopped = false;

  constructor(address: Address, signal: AbortSignal) {
    this.#address = address;
    this.#signal = signal;
    const security = address.tls ? credentials.createSsl() : credentials.createInsecure();
    this.#client = new Client(`dns:${address.target}`, security, CHANNEL_OPTIONS);
    this.#envelope = { session: randomUUID(), user: { id: address.user ?? "onefold" }, client: "onefold" };
    if (address.token) this.#metadata.set("authorization", `Bearer ${address.token}`);
    signal.addEventListener("abort", this.#stop);
  }

  readonly #stop = (): void => {
    this.#isStopped = true;
    for (const call of this.#calls) call.cancel();
  };

  #failure(error: ServiceError): OnefoldError {
    return this.#isStopped ? cancelled() : sparkError(error, this.#address);
  }

  #call<Response>(method: Method, request: object, waitMs: number = Number.POSITIVE_INFINITY): Promise<Response> {
    return new Promise((resolve, reject) => {
      const call = this.#client.makeUnaryRequest(
        ...methodOf<Response>(method),
        { ...this.#envelope, ...request },
        this.#metadata,
        { deadline: Date.now() + waitMs },
        (error, response) => {
          this.#calls.delete(call);
          if (error) reject(this.#failure(error));
          else resolve(response as Response);
        },
      );
      this.#calls.add(call);
    });
  }

  #requireRunning(): void {
    if (this.#isStopped || this.#signal.aborted) throw cancelled();
  }

  async #execute(plan: { root: Relation } | { command: Command }): Promise<Row[]> {
    this.#requireRunning();
    const call = this.#client.makeServerStreamRequest(
      ...methodOf<{ batch?: { data: Uint8Array } }>("ExecutePlan"),
      { ...this.#envelope, plan },
      this.#metadata,
    );
    this.#calls.add(call);
    const batches: Uint8Array[] = [];
    try {
      for await (const { batch } of call) if (batch) batches.push(batch.data);
    } catch (error) {
      throw this.#failure(error as ServiceError);
    } finally {
      this.#calls.delete(call);
    }
    return batches.flatMap(arrowRows);
  }

  async open(values: Readonly<Record<string, string>>): Promise<void> {
    this.#requireRunning();
    const settings = Object.entries(values).map(([name, value]) => ({ name, value }));
    await this.#call("Config", { operation: { set: { settings } } }, OPEN_MS);
    this.#isOpen = true;
  }

  query(query: string): Promise<Row[]> {
    return this.#execute({ root: { sql: { query } } });
  }

  async run(command: Command): Promise<void> {
    await this.#execute({ command });
  }

  async fieldsOf(query: string): Promise<Field[]> {
    this.#requireRunning();
    const { schema } = await this.#call<{ schema: { type: { struct: { fields: Field[] } } } }>("AnalyzePlan", {
      schemaOf: { plan: { root: { sql: { query } } } },
    });
    return schema.type.struct.fields;
  }

  /** Stops whatever still runs on the cluster. A server that cannot be told drops the session when it expires. */
  async close(): Promise<void> {
    this.#signal.removeEventListener("abort", this.#stop);
    this.#stop();
    if (this.#isOpen) {
      await this.#call("Interrupt", { scope: INTERRUPT_ALL }, CLOSE_MS)
        .then(() => this.#call("ReleaseSession", {}, CLOSE_MS))
        .catch(() => {});
    }
    this.#client.close();
  }
}
