import { dirname } from "node:path";
import { type ErrorCode, messageOf, OnefoldError } from "../../core/errors.js";

const CODES: readonly (readonly [RegExp, ErrorCode])[] = [
  [/^INTERRUPT/i, "cancelled"],
  [/^(IO|Permission|Out of Memory) Error/, "io"],
  [/^Binder Error: (Referenced column|.* does not have a column)/, "data"],
  [/^(Parser|Binder|Catalog|Syntax|Not implemented) Error/, "usage"],
  [/^(Conversion|Invalid Input|Out of Range|Invalid|Constraint) Error/, "data"],
];

/** It can come wrapped in JSON, and names a temporary file, of which only the folder tells the user anything. */
const FAILED_WRITE = /Could not write file \\*"(.+?)\\*": ([^"\n]+)/;

/** DuckDB's failure in our terms, without its excerpt of the generated SQL. */
export function duckdbError(error: unknown): OnefoldError {
  if (error instanceof OnefoldError) return error;
  const full = messageOf(error).replace(/^Failed to (extract statements|\w+): /, "");
  const [, path, reason] = FAILED_WRITE.exec(full) ?? [];
  if (reason) return new OnefoldError("io", `Writing in ${dirname(path)} failed: ${reason}.`, { cause: error });
  const code = CODES.find(([pattern]) => pattern.test(full))?.[1] ?? "internal";
  const message = full.split(/\n+(?:LINE \d+:|Possible solutions:)/)[0].trim();
  const remedy = full.startsWith("Out of Memory") ? " Raise --memory, or lower --threads." : "";
  return new OnefoldError(code, message + remedy, { cause: error });
}
