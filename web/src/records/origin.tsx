import type { ReactNode } from "react";
import type { SourceRecord } from "../../../src/app/project/results.js";
import { formatCount } from "../../../src/core/words.js";
import { fileNameOf } from "../ui/format.js";

/** The file and row that a record was read from, with the whole path in a tooltip. */
export function Origin({ record: { source, file, row } }: { readonly record: SourceRecord }): ReactNode {
  return (
    <span className="muted small" title={file ?? undefined}>
      {file === null ? source : fileNameOf(file)}
      {row !== null && `, row\u00a0${formatCount(row)}`}
    </span>
  );
}
