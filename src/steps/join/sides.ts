import { OnefoldError } from "../../core/errors.js";
import type { JoinSpec } from "../../core/pipeline/step-schema.js";
import { toList } from "../../core/pipeline/table-keys.js";
import { quoteName } from "../../core/sql.js";
import { type Column, findColumn, requireColumn, type Table } from "../../core/table.js";
import type { Dialect } from "../../engines/engine.js";
import type { RunContext } from "../../tables/context.js";
import { comparedKey, type KeyRule, keyRuleFor, trimmedKey } from "./key-rules.js";

export interface Side {
  readonly name: string;
  readonly table: Table;
  readonly key: readonly Column[];
}

export interface Sides {
  readonly left: Side;
  readonly right: Side;
  /** One for each key column. */
  readonly rules: readonly KeyRule[];
}

export function rulesFor(
  normalize: JoinSpec["normalize"],
  left: Side,
  right: Side,
  country?: string,
): Promise<KeyRule[]> {
  return Promise.all(left.key.map((column, at) => keyRuleFor(normalize, [column, right.key[at]], country)));
}

export async function sidesOf(spec: JoinSpec, context: RunContext): Promise<Sides> {
  const isMap = typeof spec.key === "object" && !Array.isArray(spec.key);
  const pairs = isMap ? Object.entries(spec.key) : toList(spec.key as string[]).map((name) => [name, name]);
  if (pairs.length === 0) throw new OnefoldError("usage", "key names no column.");
  const sideOf = async (name: string, at: number): Promise<Side> => {
    const table = await context.table(name);
    return { name, table, key: pairs.map((pair) => requireColumn(table, pair[at], name)) };
  };
  const [left, right] = [await sideOf(spec.left, 0), await sideOf(spec.right, 1)];
  return { left, right, rules: await rulesFor(spec.normalize, left, right, context.plan.pipeline.country) };
}

function together(parts: readonly string[], dialect: Dialect): string {
  if (parts.length === 1) return parts[0];
  return `CASE WHEN ${parts.map((part) => `${part} IS NOT NULL`).join(" AND ")} THEN ${dialect.jsonArray(parts)} END`;
}

/** SQL for the whole key as it is compared: null where any part is empty or unreadable. */
export function keyOf({ key }: Side, rules: readonly KeyRule[], dialect: Dialect): string {
  return together(
    key.map((column, at) => comparedKey(quoteName(column.name), column, rules[at], dialect)),
    dialect,
  );
}

/** SQL for the whole key as it is written: null where any part is empty. */
export function writtenKeyOf({ key }: Side, dialect: Dialect): string {
  return together(
    key.map((column) => trimmedKey(quoteName(column.name), column, dialect)),
    dialect,
  );
}

export function keyNames({ key }: Side): string {
  return key.map(({ name }) => name).join(", ");
}

/** Whether a right column is a key with its left key's name, and so is one column with it. */
export function mergedWith(column: Column, { left, right }: Sides): Column | undefined {
  return left.key.find((each, at) => right.key[at] === column && findColumn([each], column.name));
}

export function ruleName({ normalize }: JoinSpec): string {
  return typeof normalize === "object" ? `the pattern ${normalize.pattern}` : `normalize: ${normalize}`;
}
