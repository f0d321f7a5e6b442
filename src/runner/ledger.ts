import { messageOf, OnefoldError } from "../core/errors.js";
import type { Plan } from "../core/plan.js";
import type { Finding, Summary, TableFigures, Task } from "../core/summary.js";
import type { Column } from "../core/table.js";
import type { SourceColumn } from "../store/run-folder.js";

/** Called when a task starts or ends, with the summary so far. */
export type TaskListener = (task: Task, summary: Summary) => void;

/** Throws unless every row is accounted for. A failure here is a fault in Onefold, and must stop the run. */
export function assertBalanced(name: string, figures: TableFigures): void {
  const { read, records, rows, filtered = 0, rejected = 0, merged = 0 } = figures;
  const entered = read ?? records;
  if (entered === undefined || entered === rows + filtered + rejected + merged) return;
  throw new OnefoldError("internal", `The ledger of ${name} does not balance: ${JSON.stringify(figures)}.`);
}

/** Keeps a run's summary as the run goes. Secrets are removed from everything that enters it. */
export class Ledger {
  readonly summary: Summary;
  /** Each source's columns as read, and each written table's, for the next run's guards and for lineage events. */
  readonly sourceColumns: Record<string, readonly SourceColumn[]> = {};
  readonly outputColumns: Record<string, readonly Column[]> = {};
  readonly #plan: Plan;
  readonly #listeners: TaskListener[] = [];
  readonly #started = performance.now();

  constructor(plan: Plan, scheduled?: boolean) {
    this.#plan = plan;
    this.summary = {
      status: "running",
      pipeline: plan.name,
      date: plan.date,
      ...(scheduled && { scheduled }),
      startedAt: new Date().toISOString(),
      durationMs: 0,
      tables: {},
      outputs: [],
      tasks: [],
      violations: [],
      warnings: [],
    };
  }

  listen(listener: TaskListener): void {
    this.#listeners.push(listener);
  }

  note(list: "violations" | "warnings", finding: Finding): void {
    const redacted = (_key: string, value: unknown): unknown =>
      typeof value === "string" ? this.#plan.secrets.redact(value) : value;
    // The code and the table decide whether the run fails, so they stay even if a secret is spelt like one.
    const { code, table } = finding;
    this.summary[list].push({ ...JSON.parse(JSON.stringify(finding, redacted)), code, table });
  }

  /** Times `work`, which returns how many rows it produced. */
  async task(name: string, kind: Task["kind"], work: () => Promise<number>): Promise<void> {
    const task: Task = { name, kind, status: "running", startedAt: new Date().toISOString() };
    const started = performance.now();
    this.summary.tasks.push(task);
    this.#announce(task);
    try {
      Object.assign(task, { rows: await work(), status: "succeeded" });
    } catch (error) {
      Object.assign(task, { error: this.#plan.secrets.redact(messageOf(error)), status: "failed" });
      throw error;
    } finally {
      task.durationMs = Math.round(performance.now() - started);
      this.#announce(task);
    }
  }

  /** Ends the summary, with tables and findings in the pipeline's order whichever task finished first. */
  close(error?: OnefoldError): Summary {
    const { summary } = this;
    const names = this.#plan.nodes.map(({ name }) => name);
    summary.tables = Object.fromEntries(
      names.flatMap((name) => (summary.tables[name] ? [[name, summary.tables[name]]] : [])),
    );
    for (const findings of [summary.violations, summary.warnings]) {
      findings.sort((a, b) => names.indexOf(a.table) - names.indexOf(b.table));
    }
    summary.status = error ? "failed" : "succeeded";
    summary.durationMs = Math.round(performance.now() - this.#started);
    if (error) summary.error = { code: error.code, message: this.#plan.secrets.redact(error.message) };
    return summary;
  }

  #announce(task: Task): void {
    this.summary.durationMs = Math.round(performance.now() - this.#started);
    for (const listener of this.#listeners) listener({ ...task }, this.summary);
  }
}
