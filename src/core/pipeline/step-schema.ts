import * as z from "zod";
import { FIELD_KINDS } from "../field-kinds.js";
import { JOIN_KINDS, KEY_RULES } from "../join-names.js";
import { exactlyOne, name, names, share, tableKeys } from "./table-keys.js";

export const STEP_KINDS = ["from", "union", "join", "unnest", "resolve", "match", "sql"] as const;

export type StepKind = (typeof STEP_KINDS)[number];

const join = z.strictObject({
  left: name,
  right: name,
  key: z.union([names, z.record(name, name)]).describe("A name, a list, or a map from left name to right name."),
  how: z.enum(JOIN_KINDS).optional(),
  normalize: z.union([z.enum(KEY_RULES), z.strictObject({ pattern: name })]).optional(),
  duplicates: z.enum(["first", "last", "all"]).optional().describe("What to do when a right key repeats."),
  take: z.array(name).optional().describe("The right columns to add. All of them by default."),
});

const unnest = z.strictObject({ from: name, column: name, keep: z.array(name).optional() });

const fieldKind = z.enum(FIELD_KINDS);
const fields = z
  .record(name, z.union([fieldKind, z.strictObject({ kind: fieldKind, group: name.optional() })]))
  .optional()
  .describe("What each compared column means. Inferred when left out.");
const exact = z.array(names).optional().describe("Columns, or lists of them, whose agreement alone is a match.");

const survivalRule = z.union([
  z.enum(["mostCommon", "longest", "min", "max", "all"]),
  z.strictObject({ latest: name }),
  z.strictObject({ prefer: z.array(name).min(1) }),
]);

const resolve = z.strictObject({
  from: names.describe("The tables to resolve. Earlier ones win ties."),
  fields,
  exact,
  mustAgree: z.array(name).optional().describe("Columns in which one entity never holds two different values."),
  distinct: z.array(name).optional().describe("Sources that have no duplicates of their own."),
  survive: z.record(name, survivalRule).optional(),
  scoring: z.enum(["learned", "similarity"]).optional(),
  mergeAt: share.optional(),
  reviewAt: share.optional(),
  renamed: z.record(name, name).optional().describe("Sources' old names and their new ones, so that ids carry over."),
  removed: z.array(name).optional().describe("Sources that have gone for good."),
  formerly: z
    .union([name, z.literal(false)])
    .optional()
    .describe("This step's old name, so that ids carry over; false for a step that is new."),
});

const match = z.strictObject({
  left: name,
  right: name,
  fields,
  exact,
  take: z.array(name).optional(),
  matchAt: share.optional(),
  reviewAt: share.optional(),
});

export const stepSchema = z
  .strictObject({
    from: name.optional().describe("A table to filter or reshape."),
    union: z.array(name).min(1).optional().describe("Tables to stack by column name."),
    join: join.optional(),
    unnest: unnest.optional().describe("One row for each item of an array."),
    resolve: resolve.optional().describe("Find the records of each entity, and build its golden record."),
    match: match.optional().describe("Give each left row its best match on the right."),
    sql: name.optional().describe("A query over other tables."),
    ...tableKeys,
  })
  .superRefine(exactlyOne(STEP_KINDS));

export type StepSpec = z.output<typeof stepSchema>;
export type JoinSpec = z.output<typeof join>;
export type UnnestSpec = z.output<typeof unnest>;
export type ResolveSpec = z.output<typeof resolve>;
export type MatchSpec = z.output<typeof match>;
export type SurvivalRule = z.output<typeof survivalRule>;
