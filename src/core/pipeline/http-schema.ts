import * as z from "zod";
import { count, exactlyOne, name, scalar } from "./table-keys.js";

const auth = z
  .strictObject({
    bearer: name.optional(),
    basic: z.strictObject({ username: z.string(), password: z.string() }).optional(),
    apiKey: z.strictObject({ name, value: name, in: z.enum(["header", "query"]).optional() }).optional(),
    oauth2: z
      .strictObject({
        tokenUrl: name,
        clientId: name,
        clientSecret: name.optional(),
        scope: name.optional(),
        refreshToken: name.optional(),
        params: z.record(name, z.string()).optional().describe("More fields for the token request, such as audience."),
      })
      .optional(),
  })
  .superRefine(exactlyOne(["bearer", "basic", "apiKey", "oauth2"]));

const sent = { param: name, in: z.enum(["query", "body"]).optional() };

const total = z
  .union([name, z.literal(false)])
  .optional()
  .describe("The dotted path to the number of records in all, or false if the reply's total is no such number.");

const paginate = z.discriminatedUnion("type", [
  z.strictObject({
    type: z.literal("page"),
    ...sent,
    first: count.optional().describe("The first page's number. 1 by default."),
    totalPages: name.optional(),
    total,
  }),
  z.strictObject({
    type: z.literal("offset"),
    ...sent,
    first: count.optional().describe("The first record's offset. 0 by default."),
    total,
  }),
  z.strictObject({ type: z.literal("cursor"), ...sent, cursor: name, hasMore: name.optional(), total }),
  z.strictObject({ type: z.literal("next"), next: name, total }),
  z.strictObject({ type: z.literal("link"), total }),
  z.strictObject({ type: z.literal("none") }),
]);

export const httpSchema = z.strictObject({
  url: name,
  method: z.enum(["GET", "POST"]).optional(),
  params: z.record(name, scalar).optional(),
  body: z.record(name, z.unknown()).optional(),
  headers: z.record(name, scalar).optional(),
  auth: auth.optional(),
  records: name.optional().describe("The dotted path to the array of records in each reply."),
  paginate: paginate.optional(),
  timeout: z.coerce
    .number<number>()
    .positive()
    .max(3600)
    .optional()
    .describe("Seconds for each request. 60 by default."),
  retries: count.max(20).optional().describe("How many times to repeat a request that may yet succeed. 4 by default."),
});

export type HttpSpec = z.output<typeof httpSchema>;
export type AuthSpec = z.output<typeof auth>;
export type PaginateSpec = z.output<typeof paginate>;
