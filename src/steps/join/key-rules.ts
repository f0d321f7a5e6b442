import { OnefoldError } from "../../core/errors.js";
import type { KeyRuleName } from "../../core/join-names.js";
import type { JoinSpec } from "../../core/pipeline/step-schema.js";
import type { Column } from "../../core/table.js";
import type { Dialect } from "../../engines/engine.js";
import { keyText, sharedKeyText } from "../../tables/key-text.js";
import { phoneRule } from "./phone-rule.js";

/** Turns a key's value into the text that is compared. */
export interface KeyRule {
  /** SQL from trimmed text to the compared text, or to null where the rule cannot read it. */
  read(text: string, dialect: Dialect): string;
  /** Without `normalize`: the two key columns, whose types decide how equal values are spelt. */
  readonly pair?: readonly Column[];
  /** For a rule that reads every integer as an integer: SQL for the one that it reads. */
  readInteger?(value: string): string;
}

const itself = (value: string): string => value;

const asWritten: KeyRule = { read: (text) => text, readInteger: itself };

const digits: KeyRule = {
  read: (text, dialect) => dialect.extract(text, "^\\D*0*(\\d+)\\D*$", 1),
  readInteger: (value) => `abs(${value})`,
};

// Done on the text, because no numeric type holds every key exactly.
const number: KeyRule = {
  read(text, dialect) {
    const whole = `coalesce(${dialect.extract(text, "^[-+]?0*(\\d*)", 1)}, '0')`;
    const fraction = `coalesce(${dialect.extract(text, "(\\.\\d*[1-9])", 1)}, '')`;
    const sign = `CASE WHEN ${dialect.matches(text, "^-.*[1-9]")} THEN '-' ELSE '' END`;
    return `CASE WHEN ${dialect.matches(text, "^[-+]?(\\d+\\.?\\d*|\\.\\d+)$")} THEN ${sign} || ${whole} || ${fraction} END`;
  },
  readInteger: itself,
};

const RULES: Record<KeyRuleName, (country?: string) => KeyRule | Promise<KeyRule>> = {
  digits: () => digits,
  number: () => number,
  lower: () => ({ read: (text) => `lower(${text})` }),
  alphanumeric: () => ({
    read: (text, dialect) => `nullif(${dialect.replaceAll(`lower(${text})`, "[^\\pL\\pM\\pN]+", "")}, '')`,
  }),
  email: () => ({
    read: (text, dialect) => dialect.extract(`lower(${text})`, "^(?:[^<>]*<|mailto:)?([^\\s@<>]+@[^\\s@<>]+)>?$", 1),
  }),
  phone: phoneRule,
};

function patternRule(pattern: string): KeyRule {
  const hasGroup = /\((?!\?[^P<])/.test(pattern.replace(/\\.|\[(?:\\.|[^\]])*\]/g, ""));
  return { read: (text, dialect) => dialect.extract(text, pattern, hasGroup ? 1 : 0) };
}

/** The rule for one pair of key columns. */
export async function keyRuleFor(
  normalize: JoinSpec["normalize"],
  columns: readonly Column[],
  country?: string,
): Promise<KeyRule> {
  const nested = columns.find(({ type }) => type === "json");
  if (nested)
    throw new OnefoldError("usage", `the key ${nested.name} holds JSON. Use an unnest step to join on its items.`);
  if (normalize === undefined) return { ...asWritten, pair: columns };
  return typeof normalize === "string" ? RULES[normalize](country) : patternRule(normalize.pattern);
}

/** SQL for a value's text without outer spaces, or null where it is empty. */
export function trimmedKey(value: string, column: Column, dialect: Dialect): string {
  return column.type === "text" ? `nullif(${dialect.trim(value)}, '')` : dialect.asText(value, column);
}

/** SQL for the text that a key column's value is compared as. It is null for an empty or unreadable value. */
export function comparedKey(value: string, column: Column, rule: KeyRule, dialect: Dialect): string {
  if (column.type === "integer" && rule.readInteger) return `CAST(${rule.readInteger(value)} AS STRING)`;
  const trimmed = column.type === "text" ? trimmedKey(value, column, dialect) : value;
  const text = rule.pair ? sharedKeyText(trimmed, column, rule.pair, dialect) : keyText(trimmed, column, dialect);
  return rule.read(text, dialect);
}
