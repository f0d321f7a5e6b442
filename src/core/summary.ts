import type { ErrorCode } from "./errors.js";
import type { Field } from "./field-kinds.js";

export type Json = null | boolean | number | string | Json[] | { [key: string]: Json };

/** A row as JSON, with decimals and big integers as strings. */
export type Row = Record<string, Json>;

/** A violation or a warning. Only `message` and `samples` may hold values from the data. */
export interface Finding {
  code: string;
  table: string;
  message: string;
  count: number;
  samples: Json[];
  /** It tells of a change since the last run, so a rerun on the same inputs does not repeat it. */
  once?: boolean;
}

/** Exact sums of one decimal column, for which `read = filtered + rejected + kept`. */
export interface DecimalTotals {
  read: string;
  filtered: string;
  rejected: string;
  kept: string;
}

/** One contract rule's outcome. It holds no values from the data. */
export interface RuleResult {
  readonly code: string;
  readonly demand: string;
  readonly columns: readonly string[];
  readonly passed: boolean;
}

/** One table's line in the ledger. */
export interface TableFigures {
  rows: number;
  read?: number;
  filtered?: number;
  rejected?: number;
  /** An incremental source: the rows that this run fetched, where `read` counts its whole copy. */
  fetched?: number;
  totals?: Record<string, DecimalTotals>;
  contract?: readonly RuleResult[];
  /** Set when the rows come from a source's last good copy, on that source and every table built from it. */
  stale?: boolean;
  /** Union and resolve: rows taken from each input. */
  bySource?: Record<string, number>;
  /** Join and match: left rows with and without a partner. */
  matched?: number;
  unmatched?: number;
  matchRate?: number;
  /** Join: rows beyond the first that repeated right keys gave to left rows. */
  rowsAdded?: number;
  matchedKeys?: number;
  leftOnlyKeys?: number;
  rightOnlyKeys?: number;
  /** Join: right rows that `duplicates: first` or `last` left out. */
  rightDuplicates?: number;
  /** Resolve: input records, those folded into another, and pairs left to review. */
  records?: number;
  merged?: number;
  review?: number;
  /** Resolve and match: the fields compared, when they were inferred. */
  inferred?: Field[];
  /** Resolve and match: input columns that go by another column's name, such as `{ surname: "last_name" }`. */
  aligned?: Record<string, string>;
  /** Unnest: parents with no items. */
  emptyParents?: number;
}

export interface OutputFigures {
  from: string;
  /** The file, or the table's name. Never a URL, which can hold a password. */
  to: string;
  rows: number;
  escapedFormulas?: number;
  /** The file already held these rows, and was left alone. */
  unchanged?: boolean;
}

export interface Task {
  name: string;
  kind: "source" | "step" | "outputs";
  status: "running" | "succeeded" | "failed";
  startedAt: string;
  durationMs?: number;
  rows?: number;
  error?: string;
}

export interface Summary {
  /** Only history has `interrupted`: the run's process died. */
  status: "running" | "succeeded" | "failed" | "interrupted";
  pipeline: string;
  /** The run's number, for a pipeline that keeps state. */
  run?: number;
  /** The business day, for a pipeline that uses one. */
  date?: string;
  /** The run became the current one. If it did not succeed, the next run publishes what it could not. */
  committed?: boolean;
  /** The earlier run whose tables this one took over, because no source or setting had changed. */
  reused?: number;
  /** The scheduler started the run. */
  scheduled?: boolean;
  startedAt: string;
  durationMs: number;
  tables: Record<string, TableFigures>;
  outputs: OutputFigures[];
  tasks: Task[];
  violations: Finding[];
  warnings: Finding[];
  error?: { code: ErrorCode; message: string };
}

/** The findings that come from a table's contract, as opposed to rejects, drift and the guards. */
export function contractFindings(findings: readonly Finding[], { tables }: Summary): Finding[] {
  return findings.filter(({ table, code }) => tables[table]?.contract?.some((rule) => rule.code === code));
}
