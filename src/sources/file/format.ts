import type { SourceNode } from "../../core/graph.js";
import type { Stored } from "../../engines/engine.js";
import type { RunContext } from "../../tables/context.js";
import type { RawTable } from "../source.js";

export interface DataFile {
  /** Absolute. */
  readonly path: string;
  /** What `_file` and messages call it: the path as the pipeline writes it. */
  readonly name: string;
}

/** The rows of one file, or of several neighbours that share their columns. */
export interface FileRows extends RawTable {
  /** The files' names, for reports of drift. */
  readonly files: readonly string[];
  /** What holds the table's rows, if none of the rejects reads it. */
  readonly stored?: Stored;
}

/** Reads files of one format. The results are stacked by column name, in the order given. */
export type FormatReader = (files: readonly DataFile[], node: SourceNode, context: RunContext) => Promise<FileRows[]>;
