import type { Summary } from "../../core/summary.js";
import type {
  DecisionList,
  DecisionStatus,
  EntityExplanation,
  Evaluation,
  ImportResult,
  LookupResult,
  ModelReport,
  PairAccount,
  RetiredEntity,
  ReviewExport,
  ReviewPage,
  RunDetail,
  SearchResult,
  StepOverview,
  TablePage,
  Written,
} from "./results.js";

export interface InStep {
  /** The resolve step, where the pipeline has several. */
  readonly step?: string;
}

export interface InRun {
  /** The current run by default; for rejects and violations, the last run even if it failed. */
  readonly run?: number;
}

export interface Paging {
  readonly offset?: number;
  readonly limit?: number;
}

export interface Signature extends InStep {
  /** Who decides. The operating system's user by default. */
  readonly by?: string;
  readonly note?: string;
}

export interface FileOptions {
  /** Such as windows-1252. UTF-8 by default. */
  readonly encoding?: string;
}

/** A new record's values by column. A list holds alternatives, such as several emails. */
export type LookupRecord = Readonly<Record<string, string | number | readonly string[] | null | undefined>>;

/**
 * A pipeline's runs and decisions. Each call reads the current run, which is the last one that committed.
 * Results are plain JSON. What does not exist is a `NotFoundError`, and a refused decision a `DecisionConflictError`.
 */
export interface Project {
  /** The pipeline's name. */
  readonly name: string;

  /** Runs of every status, newest first; with `before`, those with a lower number. */
  runs(options?: { readonly limit?: number; readonly before?: number }): Promise<Summary[]>;
  runDetail(run: number): Promise<RunDetail>;
  show(table: string, options?: InRun & Paging): Promise<TablePage>;
  /** Writes a table that the run kept whole, in the format of the file's extension. */
  exportTable(table: string, file: string, options?: InRun & { readonly lineage?: boolean }): Promise<Written>;

  /** The current run's resolve steps. There are none before the first run. */
  steps(): Promise<StepOverview[]>;
  /** Scores a new record with the current run's model. */
  lookup(record: LookupRecord, options?: InStep & { readonly limit?: number }): Promise<LookupResult>;
  /** Entities with a record that holds every word of `text`, or with that id or record. No text lists them all. */
  search(text: string, options?: InStep & Paging): Promise<SearchResult>;
  /** Takes an entity id, past or present, or the name of one of its records. */
  explain(reference: string, options?: InStep & InRun): Promise<EntityExplanation | RetiredEntity>;
  explainPair(left: string, right: string, options?: InStep): Promise<PairAccount>;
  model(options?: InStep): Promise<ModelReport>;
  /** Measures the current run against a file of labels. */
  evaluate(truthFile: string, options?: InStep & FileOptions): Promise<Evaluation>;

  /** The review queue, most valuable first, without the pairs of entities that have since been decided. */
  review(options?: InStep & Paging): Promise<ReviewPage>;
  /** Writes the review queue for a spreadsheet, with an empty `decision` column. An existing file is refused. */
  exportReview(file: string, options?: InStep & { readonly overwrite?: boolean }): Promise<ReviewExport>;
  /** Records every answer in such a file, or none. */
  importReview(file: string, options?: Signature & FileOptions): Promise<ImportResult>;

  /** Takes effect in the next run. A pair that is already answered, either way, is refused. */
  decide(kind: "same" | "different", left: string, right: string, options?: Signature): Promise<DecisionStatus>;
  /** One decision that the record is different from every other record of its entity. */
  split(record: string, options?: Signature): Promise<DecisionStatus>;
  /** One decision that all the records of two entities, each given by id or by a record, are the same. */
  merge(left: string, right: string, options?: Signature): Promise<DecisionStatus>;
  /** Makes the record the source of this column's golden value. */
  pin(record: string, column: string, options?: Signature): Promise<DecisionStatus>;
  undo(decision: number, options?: Pick<Signature, "by">): Promise<DecisionStatus>;
  /** The decisions of one step or of all, undone ones too, and how many await the next run. */
  decisions(options?: InStep & Paging): Promise<DecisionList>;

  /**
   * Loads the current run into memory, which makes later calls faster. Without this call it happens in the
   * background, once a run is asked a second question.
   */
  warm(options?: InStep): Promise<void>;
  /** Waits for calls in progress, then frees everything. */
  close(): Promise<void>;
}
