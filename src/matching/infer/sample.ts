import type { ColumnType } from "../../core/table.js";

export interface ColumnSample {
  readonly name: string;
  readonly type: ColumnType;
  /** As text, from the same rows in every column of the table. */
  readonly values: readonly (string | null)[];
  /** How many rows of the whole table repeat another's value. It is worth counting where `mayBeSurrogate` holds. */
  readonly repeats?: number;
}

export interface TableSample {
  /** The rows of the whole table. */
  readonly rows: number;
  /** The columns declared as its key. */
  readonly key: readonly string[];
  readonly columns: readonly ColumnSample[];
}
