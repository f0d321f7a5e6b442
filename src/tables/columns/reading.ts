import type { Finding } from "../../core/summary.js";
import type { Column } from "../../core/table.js";
import type { Dialect } from "../../engines/engine.js";
import type { Census, Question } from "./census.js";
import type { Declaration } from "./declarations.js";

/** SQL for the next form of a value, from its last form and from the text that it started as. */
export type Step = (value: string, text: string) => string;

/** How every value of one column is read. */
export interface Reading {
  readonly scale?: number;
  /** Each runs in a query of its own, so that it can use its input many times. Null at the end is a failure. */
  readonly steps: readonly Step[];
  /** What a failed value is not, such as "a whole number". */
  readonly expected: string;
  /** More exact causes of failure, each with a regular expression for the texts that it explains. */
  readonly causes?: readonly (readonly [pattern: string, cause: string])[];
  readonly warning?: Omit<Finding, "table">;
}

/** Reads the text of one column as its declared type. */
export interface TextReader {
  readonly question?: Question;
  /** Throws where the census leaves two readings open. */
  settle(census: Census): Reading;
}

export type TextReaderMaker = (declaration: Declaration, input: Column, dialect: Dialect) => TextReader;

export function precisionWarning(column: string): Omit<Finding, "table"> {
  const message = `${column} has times finer than a microsecond. The digits beyond it are dropped.`;
  return { code: "precision", message, count: 1, samples: [] };
}
