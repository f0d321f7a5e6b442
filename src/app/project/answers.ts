import { OnefoldError } from "../../core/errors.js";
import { formatCount, plural, quoted } from "../../core/words.js";
import type { ResolvedRun } from "./resolved-run.js";
import type { UserFile } from "./user-file.js";

/** What people type, in lower case and without punctuation. An `x` could be a tick or a cross, so it is in no list. */
const WORDS = {
  same: ["same", "s", "yes", "y", "true", "t", "1", "match", "merge", "duplicate", "the same", "same person", "✓", "✔"],
  different: [
    ...["different", "d", "diff", "no", "n", "false", "f", "0", "distinct", "separate", "different people"],
    ...["no match", "non match", "not a match", "not same", "not the same"],
  ],
  open: ["", "skip", "unsure", "not sure", "maybe", "unknown", "n/a"],
} as const;

const MOST_PROBLEMS = 20;

const ANSWER_COLUMNS = ["decision", "answer", "label", "same", "match"];

export interface Answer {
  /** Among the file's data rows, from 1. */
  readonly row: number;
  readonly kind: "same" | "different";
  readonly left: string;
  readonly right: string;
  readonly note?: string;
  readonly by?: string;
}

/** Something wrong with one row. */
export interface Problem {
  readonly row: number;
  readonly message: string;
}

/** A question mark anywhere, as in `same?`, leaves the pair open. Nothing, for what cannot be understood. */
export function meaningOf(typed: string): keyof typeof WORDS | undefined {
  if (typed.includes("?")) return "open";
  const words = typed
    .normalize("NFKC")
    .toLowerCase()
    .replace(/^([01])[.,]0+$/, "$1")
    .replace(/^['"]+|['".!]+$|\uFE0F/g, "")
    .replace(/(?<=\p{L})[\s_-]+|^-+$/gu, " ")
    .trim();
  return (["same", "different", "open"] as const).find((meaning) =>
    (WORDS[meaning] as readonly string[]).includes(words),
  );
}

export function problemsError(file: string, problems: readonly Problem[], outcome: string): OnefoldError {
  const lines = problems
    .toSorted((one, other) => one.row - other.row)
    .slice(0, MOST_PROBLEMS)
    .map(({ row, message }) => `  row ${row}: ${message.replaceAll("\n", "\n    ")}`);
  const rest = problems.length > MOST_PROBLEMS ? [`  and ${formatCount(problems.length - MOST_PROBLEMS)} more`] : [];
  const opening = `${file} has ${plural(problems.length, "row")} to correct, counting from under the header. ${outcome}`;
  return new OnefoldError("data", [opening, ...lines, ...rest].join("\n"));
}

/** Reads a file of pairs with a decision on each. */
export async function readAnswers(
  run: ResolvedRun,
  file: UserFile,
): Promise<{ answers: Answer[]; open: number; problems: Problem[] }> {
  const [left, right, answer] = [file.column("left"), file.column("right"), file.column(...ANSWER_COLUMNS)];
  if (!left || !right || !answer) throw file.lacks("the columns left, right and decision");
  const rows = await run.query<{ row: number } & Record<"left" | "right" | "typed" | "note" | "by", string | null>>(
    `SELECT CAST(_row AS DOUBLE) AS "row", ${left} AS "left", ${right} AS "right", ${answer} AS typed,
       ${file.column("note", "notes", "comment") ?? "NULL"} AS note, ${file.column("by") ?? "NULL"} AS "by"
     FROM ${file.relation}`,
  );
  const read = { answers: [] as Answer[], open: 0, problems: [] as Problem[] };
  for (const { row, left, right, typed, note, by } of rows) {
    const kind = meaningOf(typed ?? "");
    if (kind === "open") read.open += left && right ? 1 : 0;
    else if (!kind)
      read.problems.push({ row, message: `${quoted(typed)} is no answer. Type same or different, or leave it empty.` });
    else if (!left || !right)
      read.problems.push({ row, message: `it has an answer, and no record under ${left ? "right" : "left"}.` });
    else read.answers.push({ row, kind, left, right, note: note ?? undefined, by: by ?? undefined });
  }
  return read;
}
