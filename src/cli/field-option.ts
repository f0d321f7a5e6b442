import { type Command, InvalidArgumentError } from "commander";
import { FIELD_KINDS, type FieldKind } from "../core/field-kinds.js";
import type { OneStepFlags } from "./one-step-options.js";

/** The options that `dedupe` and `match` share. */
export interface MatchingFlags extends OneStepFlags {
  readonly field?: Record<string, FieldKind>;
}

function addField(text: string, earlier: MatchingFlags["field"] = {}): MatchingFlags["field"] {
  const [, column, written] = /^(.+)=([^=]*)$/s.exec(text) ?? [];
  const kind = FIELD_KINDS.find((each) => each.toLowerCase() === written?.trim().toLowerCase());
  if (!kind) throw new InvalidArgumentError(`Expected COLUMN=KIND. The kinds are: ${FIELD_KINDS.join(", ")}.`);
  return { ...earlier, [column]: kind };
}

export function withMatchingFlags(command: Command): Command {
  return command.option(
    "--field <column=kind>",
    `a column to compare; repeats (default: infer). Kinds: ${FIELD_KINDS.join(", ")}`,
    addField,
  );
}
