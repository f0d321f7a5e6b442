import type * as z from "zod";
import { OnefoldError } from "../errors.js";
import { quoted, suggest } from "../words.js";
import { type Pipeline, pipelineSchema } from "./schema.js";

export type KeyPath = readonly PropertyKey[];

interface Problem {
  path: KeyPath;
  message: string;
}

type Issue = z.core.$ZodIssue;
type RawIssue = z.core.$ZodRawIssue;

const TYPE_WORDS: Record<string, string> = {
  string: "text",
  number: "a number",
  int: "a whole number",
  boolean: "true or false",
  array: "a list",
  object: "a map of settings",
  record: "a map",
};

function wordIssue(issue: RawIssue): string | undefined {
  if (issue.code === "unrecognized_keys") {
    const known = Object.keys((issue.inst as z.ZodObject).shape);
    return issue.keys.map((key) => `unknown key ${key}. ${suggest(key, known, "keys here")}`).join("\n");
  }
  if (issue.input === undefined) return "is missing";
  if (issue.code === "invalid_value" && typeof issue.input !== "object") {
    return `${quoted(issue.input)} is not known. ${suggest(String(issue.input), issue.values.map(String), "choices")}`;
  }
  if (issue.code === "invalid_type" || issue.code === "invalid_value") {
    const expected = issue.code === "invalid_type" ? (TYPE_WORDS[issue.expected] ?? issue.expected) : "a name";
    return `expected ${expected}, not ${issue.input === null ? "an empty value" : JSON.stringify(issue.input).slice(0, 60)}`;
  }
  return undefined;
}

/** How badly a branch of a union fits: the wrong shape altogether is worse than any mistake inside it. */
function misfit(branch: readonly Issue[]): number {
  const wrongShape = branch.some((issue) => issue.path.length === 0 && /^expected .*, not /.test(issue.message));
  return branch.length + (wrongShape ? 100 : 0);
}

function problemsOf(issue: Issue, parent: KeyPath): Problem[] {
  const path = [...parent, ...issue.path];
  if (issue.code === "invalid_union" && issue.errors.length > 0) {
    const closest = issue.errors.reduce((best, branch) => (misfit(branch) < misfit(best) ? branch : best));
    return closest.flatMap((inner) => problemsOf(inner, path));
  }
  if (issue.code === "invalid_key") return issue.issues.flatMap((inner) => problemsOf(inner, path));
  if (issue.code === "unrecognized_keys") {
    const messages = issue.message.split("\n");
    return issue.keys.map((key, position) => ({ path: [...path, key], message: messages[position] }));
  }
  return [{ path, message: issue.message }];
}

/** Checks a pipeline against the schema, and reports every mistake. `locate` says where a key is written. */
export function validatePipeline(value: unknown, locate: (path: KeyPath) => string = () => ""): Pipeline {
  // Compiling the schema costs more than one use of it saves.
  const result = pipelineSchema.safeParse(value, { error: wordIssue, jitless: true });
  if (result.success) return result.data;
  const problems = result.error.issues.flatMap((issue) => problemsOf(issue, []));
  const lines = problems.map(({ path, message }) => `${locate(path)}${path.join(".") || "the pipeline"}: ${message}`);
  throw new OnefoldError("usage", lines.join("\n"));
}
