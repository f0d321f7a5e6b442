import * as z from "zod";
import { FILE_FORMATS, sourceSchema } from "./source-schema.js";
import { stepSchema } from "./step-schema.js";
import { exactlyOne, name, names } from "./table-keys.js";

export const OUTPUT_KINDS = ["file", "postgres", "rows"] as const;

export type OutputKind = (typeof OUTPUT_KINDS)[number];

const tableName = z
  .string()
  .regex(/^[A-Za-z_]\w*$/, "a table's name has only letters, digits and _, and does not start with a digit");

const outputSchema = z
  .strictObject({
    from: name,
    file: name.optional(),
    postgres: z.strictObject({ url: name, table: name }).optional(),
    rows: z.literal(true).optional().describe("Hand the rows back to the library's caller."),
    format: z.enum(FILE_FORMATS).optional(),
    mode: z.enum(["replace", "append", "upsert", "replaceDay"]).optional(),
    key: names.optional().describe("The columns that upsert matches on."),
    day: name.optional().describe("The column that replaceDay matches on."),
    partitionBy: names.optional().describe("Write a folder of Parquet files, split by these columns."),
    lineage: z.boolean().optional().describe("Add _source, _file, _row and the other lineage columns."),
    escapeFormulas: z.boolean().optional(),
  })
  .superRefine(exactlyOne(OUTPUT_KINDS));

export const pipelineSchema = z.strictObject({
  name: name.max(100).optional(),
  folder: name.optional().describe("Where relative paths start. The pipeline file's folder by default."),
  state: name.optional().describe("The folder for runs, ids and decisions. .onefold/NAME by default."),
  timezone: name.optional().describe("An IANA name such as Europe/Berlin. UTC by default."),
  country: z
    .string()
    .regex(/^[A-Za-z]{2}$/, "expected a two-letter country code, such as GB")
    .optional()
    .describe("The country of national phone numbers."),
  schedule: name.optional().describe("A cron expression, read in the pipeline's time zone."),
  alerts: z.strictObject({ webhook: name }).optional(),
  openLineage: z
    .strictObject({
      url: name.optional(),
      file: name.optional(),
      apiKey: name.optional().describe("Sent to url as a bearer token."),
      namespace: name.optional().describe("The job's namespace. onefold by default."),
    })
    .superRefine(exactlyOne(["url", "file"]))
    .optional(),
  keepRuns: z.int().min(1).optional().describe("How many runs keep their data. 10 by default."),
  engine: z
    .strictObject({
      spark: z.strictObject({
        url: name.describe("A Spark Connect server, such as sc://host:15002."),
        staging: name.describe("A folder that this machine and the cluster share, at the same path."),
        node: name.optional().describe("Node.js on the executors. A copy of the one that runs Onefold by default."),
      }),
    })
    .optional(),
  sources: z.record(tableName, sourceSchema),
  steps: z.record(tableName, stepSchema).optional(),
  outputs: z.array(outputSchema).optional(),
});

/** A pipeline, as its YAML file has it. */
export type Pipeline = z.output<typeof pipelineSchema>;
export type OutputSpec = z.output<typeof outputSchema>;
