import * as z from "zod";
import { exactlyOne, name, scalar } from "./table-keys.js";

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
      })
      .optional(),
  })
  .superRefine(exactlyOne(["bearer", "basic", "apiKey", "oauth2"]));

const sent = { param: name, in: z.enum(["query", "body"]).optional() };

const paginate = z.discriminatedUnion("type", [
  z.strictObject({ type: z.literal("page"), ...sent, totalPages: name.optional() }),
  z.strictObject({ type: z.literal("offset"), ...sent, total: name.optional() }),
  z.strictObject({ type: z.literal("cursor"), ...sent, cursor: name, hasMore: name.optional() }),
  z.strictObject({ type: z.literal("next"), next: name }),
  z.strictObject({ type: z.literal("link") }),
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
});

export type HttpSpec = z.output<typeof httpSchema>;
