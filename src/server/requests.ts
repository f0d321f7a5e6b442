import type { Context } from "hono";
import * as z from "zod";
import { OnefoldError } from "../core/errors.js";

const MAX_PAGE = 200;
const MAX_TEXT = 2000;

const text = z.string().min(1).max(MAX_TEXT);
const whole = z.int().min(0);
const limit = whole.max(MAX_PAGE);
/** A number in an address. */
const digits = z.string().regex(/^\d+$/, "expected a whole number").transform(Number);

const step = text.optional();
const run = digits.pipe(whole).optional();
const paging = { offset: digits.pipe(whole).optional(), limit: digits.pipe(limit).optional() };
const by = z.string().trim().min(1).max(100);
const signature = { step, by, note: z.string().max(MAX_TEXT).optional() };

export const numberParameter = z.object({ number: digits.pipe(whole) });

export const runsQuery = z.strictObject({ limit: paging.limit, before: run });
export const runQuery = z.strictObject({ run });
export const tableQuery = z.strictObject({ run, ...paging });
export const stepQuery = z.strictObject({ step });
export const stepPageQuery = z.strictObject({ step, ...paging });
export const pairQuery = z.strictObject({ step, left: text, right: text });

export const searchBody = z.strictObject({
  step,
  text: z.string().max(MAX_TEXT),
  offset: whole.optional(),
  limit: limit.optional(),
});

export const lookupBody = z.strictObject({
  step,
  record: z.record(text, z.union([z.string().max(MAX_TEXT), z.number(), z.array(text).max(MAX_PAGE), z.null()])),
  limit: limit.min(1).optional(),
});

export const decisionBody = z.discriminatedUnion("kind", [
  z.strictObject({ kind: z.enum(["same", "different", "merge"]), left: text, right: text, ...signature }),
  z.strictObject({ kind: z.literal("split"), record: text, ...signature }),
  z.strictObject({ kind: z.literal("pin"), record: text, column: text, ...signature }),
]);

export type DecisionRequest = z.output<typeof decisionBody>;

export const undoBody = z.strictObject({ by });

export function checked<Shape extends z.ZodType>(shape: Shape, input: unknown): z.output<Shape> {
  const { data, error } = shape.safeParse(input);
  if (!error) return data;
  const [{ path, message }] = error.issues;
  throw new OnefoldError("usage", `${path.join(".") || "The request"}: ${message}.`);
}

export function queryOf<Shape extends z.ZodType>(context: Context, shape: Shape): z.output<Shape> {
  return checked(shape, context.req.query());
}

export async function bodyOf<Shape extends z.ZodType>(context: Context, shape: Shape): Promise<z.output<Shape>> {
  const body = await context.req.json().catch(() => {
    throw new OnefoldError("usage", "The request's body is not JSON.");
  });
  return checked(shape, body);
}
