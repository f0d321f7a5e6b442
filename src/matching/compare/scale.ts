/** In place of a level, where there is nothing to compare. */
export const MISSING = -1;

export interface Level {
  readonly label: string;
  /** The share of matches expected at this level before any data is seen. */
  readonly m: number;
  /** How many unrelated pairs are expected at this level for each one that is equal. */
  readonly perEqual: number;
}

/**
 * Grades two values of one buffer that are not equal. Level 0 is `equal` and the last level is `different`.
 * A fraction says where in its level the pair lies, with more for less alike.
 */
export type Grader = (bytes: Uint8Array, a: number, aEnd: number, b: number, bEnd: number) => number;

/** The levels into which one type of value is compared. */
export interface Scale {
  readonly levels: readonly Level[];
  /** Levels below this one count as agreement. */
  readonly agreeing: number;
  /** Each level is less alike than the one before, so it may never weigh more. */
  readonly ordered?: boolean;
}

export function levels(...rows: [label: string, m: number, perEqual: number][]): Level[] {
  return rows.map(([label, m, perEqual]) => ({ label, m, perEqual }));
}
