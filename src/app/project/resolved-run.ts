import { LocalEngine } from "../../engines/duckdb/engine.js";
import { parquetRelation } from "../../engines/duckdb/parquet.js";
import { resourcesOf } from "../../engines/resources.js";
import type { Model } from "../../matching/index.js";
import type { Store } from "../../store/database.js";
import {
  type KeptResolution,
  linksPath,
  POSITION,
  readModel,
  readResolution,
  winnersPath,
} from "../../store/resolve-files.js";
import { type Manifest, runFolder } from "../../store/run-folder.js";
import { keptTable } from "./kept-tables.js";
import { searchableRecords } from "./search-text.js";

/** With the columns that are worth an index, and in the order of loading: most questions read the first ones. */
const PARTS = {
  members: ["entity_id", "key"],
  records: [POSITION],
  review: [],
  winners: [],
  links: [],
  history: [],
  searchable: [],
} as const;

type Part = keyof typeof PARTS;

/** A generous guess at what one value takes in memory, and how many values a record has beside its own. */
const BYTES_PER_VALUE = 48;
const EXTRA_VALUES = 12;
/** A new run may need the rest. */
const SHARE_OF_MEMORY = 0.25;

/** One resolve step of one run. Its parts are read from their files until `warm` has copied them into memory. */
export class ResolvedRun {
  readonly store: Store;
  readonly step: string;
  readonly run: number;
  readonly folder: string;
  readonly resolution: KeptResolution;
  readonly records: number;
  readonly entities: number;
  readonly reviewPairs: number;
  readonly #manifest: Manifest;
  readonly #inMemory = new Map<Part, string>();
  readonly #remembered = new Map<unknown, unknown>();
  #answers = 0;

  constructor(store: Store, run: number, manifest: Manifest, step: string) {
    this.store = store;
    this.step = step;
    this.run = run;
    this.folder = runFolder(store.folder, run);
    this.resolution = readResolution(this.folder, step);
    this.records = manifest.tables[`${step}.members`].rows;
    this.entities = manifest.tables[step].rows;
    this.reviewPairs = manifest.tables[`${step}.review`].rows;
    this.#manifest = manifest;
  }

  /** What `make` gives for this run, made only once. A promise that fails is forgotten. */
  remember<Value>(make: (run: ResolvedRun) => Value): Value {
    if (!this.#remembered.has(make)) {
      const value = make(this);
      if (value instanceof Promise) value.catch(() => this.#remembered.delete(make));
      this.#remembered.set(make, value);
    }
    return this.#remembered.get(make) as Value;
  }

  get model(): Model {
    return this.remember(loadModel);
  }

  engine(): Promise<LocalEngine> {
    return this.remember(openEngine);
  }

  async query<Result>(sql: string): Promise<Result[]> {
    return (await this.engine()).query<Result>(sql);
  }

  /** SQL that can follow `FROM`. */
  relation(part: Part): string {
    return this.#inMemory.get(part) ?? this.onDisk(part);
  }

  /** The same rows, for any engine. */
  onDisk(part: Part): string {
    if (part === "links") return parquetRelation(linksPath(this.folder, this.step));
    if (part === "winners") return parquetRelation(winnersPath(this.folder, this.step));
    if (part === "searchable")
      return searchableRecords(this.resolution, this.onDisk("members"), this.onDisk("records"));
    const name = `${this.step}.${part}`;
    return keptTable(this.folder, name, this.#manifest.tables[name]).relation;
  }

  get #fitsInMemory(): boolean {
    const bytes = this.records * (this.resolution.columns.length + EXTRA_VALUES) * BYTES_PER_VALUE;
    return bytes <= resourcesOf().memoryBytes * SHARE_OF_MEMORY;
  }

  readonly #load = async (): Promise<void> => {
    if (!this.#fitsInMemory) return;
    const engine = await this.engine();
    for (const part of Object.keys(PARTS) as Part[]) {
      const { relation } = await engine.store(`SELECT * FROM ${this.onDisk(part)}`);
      for (const column of PARTS[part])
        await engine.execute(`CREATE INDEX ${relation}_${column} ON ${relation} (${column})`);
      this.#inMemory.set(part, relation);
    }
  };

  warm(): Promise<void> {
    return this.remember(this.#load);
  }

  /** A command asks once, where loading would only cost. What fails to load is still read from its file. */
  noteAnswer(): void {
    if (++this.#answers === 2) this.warm().catch(() => {});
  }

  /** Stops any loading, and frees what was loaded. */
  async close(): Promise<void> {
    if (this.#remembered.has(openEngine)) await (await this.engine()).close();
  }
}

const loadModel = ({ folder, step }: ResolvedRun): Model => readModel(folder, step);
const openEngine = (): Promise<LocalEngine> => LocalEngine.open();
