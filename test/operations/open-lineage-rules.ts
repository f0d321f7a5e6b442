// What OpenLineage 2-0-2 and its standard facets demand of a run event. Unlike the standard, it allows no other keys.
import * as z from "zod";

const named = { namespace: z.string().min(1), name: z.string().min(1) };

const facet = (definition, content) =>
  z
    .strictObject({
      _producer: z.url(),
      _schemaURL: z
        .string()
        .regex(
          new RegExp(`^https://openlineage.io/spec/facets/\\d-\\d-\\d/${definition}.json#/\\$defs/${definition}$`),
        ),
      ...content,
    })
    .optional();

const schema = facet("SchemaDatasetFacet", { fields: z.array(z.strictObject({ name: z.string(), type: z.string() })) });

const dataQualityAssertions = facet("DataQualityAssertionsDatasetFacet", {
  assertions: z.array(z.strictObject({ assertion: z.string(), success: z.boolean(), column: z.string().optional() })),
});

const columnLineage = facet("ColumnLineageDatasetFacet", {
  fields: z.record(
    z.string(),
    z.strictObject({ inputFields: z.array(z.strictObject({ ...named, field: z.string() })) }),
  ),
});

const input = z.strictObject({
  ...named,
  facets: z.strictObject({ schema }),
  inputFacets: z.strictObject({
    inputStatistics: facet("InputStatisticsInputDatasetFacet", { rowCount: z.int() }),
    dataQualityAssertions,
  }),
});

const output = z.strictObject({
  ...named,
  facets: z.strictObject({ schema, columnLineage, dataQualityAssertions }),
  outputFacets: z.strictObject({
    outputStatistics: facet("OutputStatisticsOutputDatasetFacet", { rowCount: z.int() }),
  }),
});

const errorMessage = facet("ErrorMessageRunFacet", { message: z.string(), programmingLanguage: z.string() });

export const runEvent = z.strictObject({
  eventType: z.enum(["START", "COMPLETE", "ABORT", "FAIL"]),
  eventTime: z.iso.datetime(),
  producer: z.url(),
  schemaURL: z.url(),
  run: z.strictObject({ runId: z.uuid(), facets: z.strictObject({ errorMessage }) }),
  job: z.strictObject(named),
  inputs: z.array(input),
  outputs: z.array(output),
});
