import packageJson from "../../../package.json" with { type: "json" };
import type { OutputSpec } from "../../core/pipeline/schema.js";
import type { Plan } from "../../core/plan.js";
import type { Summary } from "../../core/summary.js";
import type { Column, Origin } from "../../core/table.js";
import type { Ledger } from "../ledger.js";
import { causeLines } from "./causes.js";
import { datasetName, jobNamespace } from "./datasets.js";

const PRODUCER = `pkg:npm/${packageJson.name}@${packageJson.version}`;
const SPEC = "https://openlineage.io/spec";

/** The published version of each facet's schema that the events follow. */
const FACET_VERSIONS = {
  SchemaDatasetFacet: "1-1-1",
  ColumnLineageDatasetFacet: "1-2-0",
  DataQualityAssertionsDatasetFacet: "1-0-1",
  InputStatisticsInputDatasetFacet: "1-0-0",
  OutputStatisticsOutputDatasetFacet: "1-0-2",
  ErrorMessageRunFacet: "1-0-1",
} as const;

function facet(name: keyof typeof FACET_VERSIONS, content: object): object {
  return {
    _producer: PRODUCER,
    _schemaURL: `${SPEC}/facets/${FACET_VERSIONS[name]}/${name}.json#/$defs/${name}`,
    ...content,
  };
}

function schemaFacet(columns?: readonly Pick<Column, "name" | "type">[]): object | undefined {
  return columns && facet("SchemaDatasetFacet", { fields: columns.map(({ name, type }) => ({ name, type })) });
}

function assertionsFacet(table: string, { tables }: Summary): object | undefined {
  const assertions = tables[table]?.contract?.map(({ code, columns, passed }) => ({
    assertion: code,
    success: passed,
    column: columns.length === 1 ? columns[0] : undefined,
  }));
  return assertions && facet("DataQualityAssertionsDatasetFacet", { assertions });
}

function inputsOf(plan: Plan, { summary, sourceColumns }: Ledger): object[] {
  // The contract of a step that is not written has no other dataset to be reported on.
  const isListed = (name: string): boolean =>
    name in plan.pipeline.sources ||
    (!!summary.tables[name]?.contract && !plan.outputs.some(({ from }) => from === name));
  return plan.nodes
    .map(({ name }) => name)
    .filter(isListed)
    .map((name) => {
      const rowCount = summary.tables[name]?.read;
      return {
        ...datasetName(plan.pipeline.sources[name] ?? {}, name, plan),
        facets: {
          schema: schemaFacet(sourceColumns[name]?.map(({ name, from, type }) => ({ name: from ?? name, type }))),
        },
        inputFacets: {
          inputStatistics: rowCount === undefined ? undefined : facet("InputStatisticsInputDatasetFacet", { rowCount }),
          dataQualityAssertions: assertionsFacet(name, summary),
        },
      };
    });
}

function outputOf(spec: OutputSpec, plan: Plan, { summary, sourceColumns, outputColumns }: Ledger): object {
  const inputField = ({ table, column }: Origin): object => ({
    ...datasetName(plan.pipeline.sources[table] ?? {}, table, plan),
    field: sourceColumns[table]?.find(({ name }) => name === column)?.from ?? column,
  });
  const columns = outputColumns[spec.from];
  const lineage = columns?.map(({ name, origins = [] }) => [name, { inputFields: origins.map(inputField) }]);
  const written = summary.status === "succeeded" ? summary.outputs.find(({ from }) => from === spec.from) : undefined;
  return {
    ...datasetName(spec, spec.from, plan),
    facets: {
      schema: schemaFacet(columns),
      columnLineage: lineage && facet("ColumnLineageDatasetFacet", { fields: Object.fromEntries(lineage) }),
      dataQualityAssertions: assertionsFacet(spec.from, summary),
    },
    outputFacets: {
      outputStatistics: written && facet("OutputStatisticsOutputDatasetFacet", { rowCount: written.rows }),
    },
  };
}

function eventTypeOf({ status, error }: Summary): string {
  if (status === "running") return "START";
  if (status === "succeeded") return "COMPLETE";
  return error?.code === "cancelled" ? "ABORT" : "FAIL";
}

/** The OpenLineage event for a run as it stands. It holds names, types and counts, and no value from any row. */
export function lineageEvent(runId: string, plan: Plan, ledger: Ledger): object {
  const { summary } = ledger;
  const errorMessage =
    summary.error &&
    facet("ErrorMessageRunFacet", { message: causeLines(summary).join("\n"), programmingLanguage: "JavaScript" });
  return {
    eventType: eventTypeOf(summary),
    eventTime: new Date().toISOString(),
    producer: PRODUCER,
    schemaURL: `${SPEC}/2-0-2/OpenLineage.json#/$defs/RunEvent`,
    run: { runId, facets: { errorMessage } },
    job: { namespace: jobNamespace(plan), name: plan.name },
    inputs: inputsOf(plan, ledger),
    outputs: plan.outputs.map((spec) => outputOf(spec, plan, ledger)),
  };
}
