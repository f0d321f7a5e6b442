import * as z from "zod";
import { COLUMN_TYPES } from "../table.js";

export const name = z.string().min(1);
export const names = z.union([name, z.array(name).min(1)]);
export const scalar = z.union([z.string(), z.number(), z.boolean()]);
export const count = z.int().min(0);
/** Coerced because the loader keeps a spelling such as `0.80` as text. */
export const share = z.coerce.number<number>().min(0).max(1);

const columnType = z.enum(COLUMN_TYPES);
const bound = z.union([z.string(), z.number()]);

const columnSpec = z.strictObject({
  type: columnType.optional(),
  from: name.optional().describe("The column's name in the input, which is renamed."),
  format: name.optional().describe("How values are spelt, such as MM/DD/YYYY or 1.234,56."),
  scale: count.max(37).optional().describe("A decimal's digits after the point."),
  nulls: z.array(scalar).optional().describe("Values that mean no value, beside the empty cell."),
  optional: z.boolean().optional().describe("The column may be absent, and is then null."),
});

const contract = z.strictObject({
  required: z.array(name).optional(),
  unique: z.array(names).optional(),
  values: z.record(name, z.array(scalar).min(1)).optional(),
  range: z.record(name, z.strictObject({ min: bound.optional(), max: bound.optional() })).optional(),
  pattern: z.record(name, name).optional(),
  references: z.record(name, z.strictObject({ table: name, column: name })).optional(),
  checks: z.record(name, name).optional(),
  minRows: count.optional(),
  minMatchRate: share.optional(),
  severity: z.enum(["error", "warn"]).optional(),
});

/** The keys that any source or step takes, in the order that they apply. */
export const tableKeys = {
  columns: z
    .record(name, z.union([columnType, columnSpec]))
    .optional()
    .describe("Columns that must exist, with their types."),
  where: name.optional().describe("An SQL condition that rows must meet."),
  add: z.record(name, scalar).optional().describe("New columns, as SQL expressions."),
  select: z.record(name, scalar).optional().describe("The only columns to keep, as SQL expressions."),
  drop: z.array(name).optional().describe("Columns to leave out."),
  key: names.optional().describe("The column or columns that identify a row across runs."),
  duplicates: z
    .union([z.enum(["first", "last"]), z.strictObject({ latest: name })])
    .optional()
    .describe("Which row to keep when a key repeats."),
  maxRejects: z
    .union([count, z.string().regex(/^\d+(\.\d+)? ?%$/, "expected a count, or a share such as 1%")])
    .optional()
    .describe("How many rows may be set aside before the run fails."),
  contract: contract.optional().describe("Rules that the table must meet."),
};

export type ColumnSpec = z.output<typeof columnSpec>;
export type Contract = z.output<typeof contract>;
export type TableKeys = z.output<z.ZodObject<typeof tableKeys>>;

export function toList<T>(value: T | readonly T[] | undefined): T[] {
  if (value === undefined) return [];
  return Array.isArray(value) ? [...value] : [value as T];
}

/** A refinement for an object that must have exactly one of `keys`. */
export function exactlyOne(keys: readonly string[]): (value: object, context: z.RefinementCtx) => void {
  return (value, context) => {
    const present = keys.filter((key) => (value as Record<string, unknown>)[key] !== undefined);
    if (present.length === 1) return;
    const found = present.length ? `, but has ${present.join(" and ")}` : "";
    context.addIssue({ code: "custom", message: `needs exactly one of ${keys.join(", ")}${found}` });
  };
}
