import type { Field } from "../../core/field-kinds.js";
import type { KeyRuleName } from "../../core/join-names.js";
import type { SourceSpec } from "../../core/pipeline/source-schema.js";
import { type ColumnType, foldName } from "../../core/table.js";

export interface ColumnProfile {
  readonly name: string;
  /** A type that every value has, placeholders aside. */
  readonly type: ColumnType;
  /** Why a column that is mostly of another type stays text. */
  readonly doubt?: string;
  readonly empty: number;
  readonly distinct: number;
  /** `distinct` is an estimate, as it is in a large file. */
  readonly estimated: boolean;
  /** Values such as `N/A`. */
  readonly placeholders: readonly string[];
  readonly examples: readonly string[];
}

export interface FileProfile extends Pick<SourceSpec, "encoding" | "delimiter" | "headerRow" | "sheet" | "records"> {
  /** The source's name in the pipeline. */
  readonly name: string;
  readonly file: string;
  /** Present when `encoding` is a guess: a line as it then reads. */
  readonly decodedLine?: string;
  readonly rows: number;
  /** Rows that cannot be read, and the reason of the first. */
  readonly rejects?: { readonly count: number; readonly reason: string };
  readonly columns: readonly ColumnProfile[];
  /** Columns that are filled and unique, the likeliest key first. */
  readonly candidateKeys: readonly string[];
  /** The one of them that is named like an id, or else a first column of codes. */
  readonly key?: string;
  readonly warnings: readonly string[];
}

export interface JoinProposal {
  readonly left: string;
  readonly leftKey: string;
  readonly right: string;
  readonly rightKey: string;
  readonly normalize?: KeyRuleName;
  /** Of a sample of the left rows that have a key. */
  readonly matchRate: number;
}

export type Subject = "people" | "organisations";

/** Sources that describe people or organisations, and how their columns line up. */
export interface EntityProposal {
  readonly subject: Subject;
  readonly fields: readonly Field[];
  readonly sources: readonly {
    readonly name: string;
    /** From a column's own name to the one that an earlier source has for the same thing. */
    readonly renames: Readonly<Record<string, string>>;
    readonly wholeName?: { readonly column: string; readonly parts: readonly string[] };
  }[];
}

/** What `init` found out about some files. */
export interface Profile {
  readonly files: readonly FileProfile[];
  readonly joins: readonly JoinProposal[];
  readonly entities: readonly EntityProposal[];
}

/** Equal for files with the same columns, which are parts of one table. */
export function shapeOf({ columns }: FileProfile): string {
  return columns
    .map(({ name }) => foldName(name))
    .sort()
    .join("\n");
}
