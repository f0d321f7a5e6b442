import type { Table } from "../core/table.js";
import type { Part } from "../tables/context.js";

/** The tables that a run has made so far. A side table is built when it is first asked for, and only once. */
export class Catalog {
  readonly #parts = new Map<string, Part>();
  readonly #built = new Map<string, Promise<Table>>();

  add(name: string, table: Table | Part): void {
    this.#parts.set(name, typeof table === "function" ? table : async () => table);
  }

  names(): string[] {
    return [...this.#parts.keys()];
  }

  table(name: string): Promise<Table> {
    const table = this.#built.get(name) ?? (this.#parts.get(name) as Part)();
    this.#built.set(name, table);
    return table;
  }

  /** The table, whose relation may hold only its first `limit` rows. */
  preview(name: string, limit: number): Promise<Table> {
    return this.#built.get(name) ?? (this.#parts.get(name) as Part)(limit);
  }
}
