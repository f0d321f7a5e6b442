import { randomUUID } from "node:crypto";
import { appendFile, mkdir } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import { messageOf } from "../../core/errors.js";
import type { Plan } from "../../core/plan.js";
import type { Summary } from "../../core/summary.js";
import type { Ledger } from "../ledger.js";
import { alertFor } from "./alert.js";
import { lineageEvent } from "./lineage-event.js";

/** Where OpenLineage servers take events, for a `url` that names only the server. */
const LINEAGE_PATH = "/api/v1/lineage";

/** Tells the alert webhook and the lineage receiver about a run. When either is down, the run only gains a warning. */
export class Notifier {
  readonly #plan: Plan;
  readonly #ledger: Ledger;
  readonly #signal?: AbortSignal;
  readonly #runId = randomUUID();
  #start?: Promise<void>;

  constructor(plan: Plan, ledger: Ledger, signal?: AbortSignal) {
    this.#plan = plan;
    this.#ledger = ledger;
    this.#signal = signal;
  }

  /** The run does not wait for this event. */
  started(): void {
    if (this.#plan.pipeline.openLineage) this.#start = this.#emit("START");
  }

  /** `last` is the run before this one. */
  async ended(last?: Summary): Promise<void> {
    const webhook = this.#plan.pipeline.alerts?.webhook;
    const alert = alertFor(this.#ledger.summary, last);
    await Promise.all([
      webhook && alert && this.#deliver("alerts", "The alert", () => this.#post(webhook, alert)),
      this.#start?.then(() => this.#emit("closing")),
    ]);
  }

  #emit(which: string): Promise<void> {
    return this.#deliver("openLineage", `The ${which} event`, async () => {
      const { url, file, apiKey } = this.#plan.pipeline.openLineage ?? {};
      const event = lineageEvent(this.#runId, this.#plan, this.#ledger);
      if (url) {
        const address = new URL(url);
        if (address.pathname === "/") address.pathname = LINEAGE_PATH;
        return this.#post(address.href, event, apiKey);
      }
      const path = resolve(this.#plan.folder, file as string);
      await mkdir(dirname(path), { recursive: true });
      await appendFile(path, `${JSON.stringify(event)}\n`);
    });
  }

  async #post(url: string, body: object, bearer?: string): Promise<void> {
    await (await import("./post-json.js")).postJson(url, body, this.#signal, bearer);
  }

  async #deliver(setting: string, subject: string, send: () => Promise<void>): Promise<void> {
    try {
      await send();
    } catch (error) {
      const message = `${subject} was not delivered: ${messageOf(error)}.`;
      this.#ledger.note("warnings", {
        code: "undelivered",
        table: setting,
        message,
        count: 1,
        samples: [],
        once: true,
      });
    }
  }
}
