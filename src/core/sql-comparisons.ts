import { isName, syntaxOf, type Token, tokenize, words } from "./sql-tokens.js";

/** A name that the SQL, as it stands and without a cast, compares by order, sorts by, or equates with a number. */
export interface Comparison {
  /** In lower case. */
  readonly name: string;
  readonly use: "order" | "sort" | "number";
}

const ORDERING = words("< <= > >= between");
const EQUATING = words("= <> != in");
const EXTREMES = words("min max least greatest");
const EXTREMES_BY = words("arg_min arg_max min_by max_by");
/** Beside one of these, a name is only a part of an operand. */
const JOINING = words(". :: || -> ->> collate");

function useAt(tokens: readonly Token[], at: number): Comparison["use"] | undefined {
  let first = at;
  while (syntaxOf(tokens[first - 1]) === ".") first -= 2;
  const [earlier, before] = [syntaxOf(tokens[first - 2]), syntaxOf(tokens[first - 1])];
  const next = syntaxOf(tokens[at + 1]) === "not" ? at + 2 : at + 1;
  const after = syntaxOf(tokens[next]);
  if (JOINING.has(before) || JOINING.has(after) || after === "(" || after === "[") return undefined;
  if (ORDERING.has(before) || ORDERING.has(after)) return "order";
  if (before === "(" && EXTREMES.has(earlier) && (after === ")" || after === ",")) return "order";
  if (before === "," && after === ")") {
    const opening = tokens.slice(0, first).findLastIndex((token) => ["(", ")"].includes(syntaxOf(token)));
    const caller = syntaxOf(tokens[opening]) === "(" ? syntaxOf(tokens[opening - 1]) : "";
    if (EXTREMES.has(caller) || EXTREMES_BY.has(caller)) return "order";
  }
  if ((earlier === "order" && before === "by") || after === "asc" || after === "desc") return "sort";
  const operand = syntaxOf(tokens[after === "in" ? next + 2 : next + 1]);
  return EQUATING.has(after) && /^\d/.test(operand) ? "number" : undefined;
}

export function comparisonsIn(sql: string): Comparison[] {
  const tokens = tokenize(sql);
  return tokens.flatMap((token, at) => {
    const use = isName(token) ? useAt(tokens, at) : undefined;
    return use ? [{ name: token.text, use }] : [];
  });
}
