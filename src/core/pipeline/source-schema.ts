import * as z from "zod";
import { httpSchema } from "./http-schema.js";
import { exactlyOne, name, names, scalar, tableKeys } from "./table-keys.js";

export const FILE_FORMATS = ["csv", "tsv", "json", "jsonl", "xlsx", "parquet"] as const;
export const SOURCE_KINDS = ["file", "postgres", "http", "text", "rows"] as const;

export type FileFormat = (typeof FILE_FORMATS)[number];
export type SourceKind = (typeof SOURCE_KINDS)[number];

// The rows themselves are checked as they are read, so that a large array is walked only once.
const rows = z.custom<Iterable<object> | AsyncIterable<object>>(
  (value) => typeof value === "object" && value !== null && (Symbol.iterator in value || Symbol.asyncIterator in value),
  "expected a list of objects",
);

export const sourceSchema = z
  .strictObject({
    file: names.optional().describe("A path, a glob or a list of them."),
    postgres: z
      .strictObject({ url: name, table: name.optional(), query: name.optional() })
      .superRefine(exactlyOne(["table", "query"]))
      .optional(),
    http: httpSchema.optional(),
    text: z.string().optional().describe("CSV text."),
    rows: rows.optional().describe("A list of objects."),
    format: z.enum(FILE_FORMATS).optional(),
    encoding: name.optional().describe("Such as windows-1252 or shift_jis. UTF-8 by default."),
    delimiter: name.optional(),
    headerRow: z
      .int()
      .min(0)
      .optional()
      .describe("The line or row that holds the column names, from 1. 0 if none does."),
    allRowsAreData: z.boolean().optional().describe("Keep rows that look like totals, units or closing notes."),
    sheet: z.union([name, z.int().min(1)]).optional(),
    records: name.optional().describe("The dotted path to the array of records in a JSON file."),
    day: name.optional().describe("Keep only rows whose value in this column falls on the business day."),
    incremental: z
      .strictObject({ cursor: name, initial: scalar.optional(), lookback: scalar.optional(), deleted: name.optional() })
      .optional()
      .describe("Fetch only changed rows, and fold them into the kept copy by key."),
    allowShrink: z.boolean().optional().describe("Accept a source that has lost most of its rows."),
    onUnreachable: z.enum(["fail", "useLast"]).optional(),
    ...tableKeys,
  })
  .superRefine(exactlyOne(SOURCE_KINDS));

export type SourceSpec = z.output<typeof sourceSchema>;
