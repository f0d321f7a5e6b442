import "./model.css";
import type { ReactNode } from "react";
import type { ModelReport, StepOverview } from "../../../../src/app/project/results.js";
import { formatCount, listed } from "../../../../src/core/words.js";
import type { Placeholder } from "../../../../src/matching/types.js";
import { useGet } from "../../api/queries.js";
import { EntityTable } from "../../records/entity-table.js";
import { scaleOf, WeightBar } from "../../records/weight-bar.js";
import { labelOf } from "../../records/words.js";
import { StepPage } from "../../shell/step.js";
import { Card, Figures } from "../../ui/card.js";
import { capitalised } from "../../ui/format.js";
import { Loaded } from "../../ui/states.js";
import { Table, type TableColumn } from "../../ui/table.js";
import { Value } from "../../ui/value.js";
import { Histogram } from "./histogram.js";

const LARGEST_SHOWN = 10;

const PLACEHOLDER_COLUMNS: TableColumn<Placeholder>[] = [
  { title: "Value", cell: ({ value }) => <Value value={value} clipped /> },
  { title: "Field", cell: ({ column }) => labelOf(column) },
  { title: "Records", kind: "number", cell: ({ count }) => formatCount(count) },
];

function Weights({ model: { scoring, comparisons, dependencies } }: { readonly model: ModelReport }): ReactNode {
  if (scoring === "similarity") {
    const fields = listed(comparisons.map(({ name }) => labelOf(name)));
    return (
      <Card
        title="What counts as evidence"
        hint={`Nothing is learned here: a score is the average likeness of ${fields}.`}
      />
    );
  }
  const scale = scaleOf(comparisons.flatMap(({ levels }) => levels));
  return (
    <Card
      title="What counts as evidence"
      hint="Learned from your data. Each point doubles the odds of a match, and a rare value counts for more than is shown."
    >
      <div className="weights">
        {comparisons.map(({ name, levels }) => {
          const leans = dependencies.flatMap(({ comparison, on }) => (comparison === name ? [labelOf(on)] : []));
          return (
            <section key={name}>
              <h3>{labelOf(name)}</h3>
              {levels.map(({ label, weight }) => (
                <WeightBar key={label} label={capitalised(label)} weight={weight} scale={scale} />
              ))}
              {leans.length > 0 && <p className="muted small">Counts for less when {listed(leans)} agrees too.</p>}
            </section>
          );
        })}
      </div>
    </Card>
  );
}

function Report({ model, step }: { readonly model: ModelReport; readonly step: StepOverview }): ReactNode {
  const { placeholders, largest } = model;
  return (
    <>
      <Card
        title="Scores of the pairs compared"
        hint="Most should lie near the two ends. Each line up the scale is ten times as many pairs."
      >
        <Histogram model={model} />
        <Figures
          figures={[
            ["Records", formatCount(step.records)],
            ["Pairs compared", formatCount(model.comparedPairs)],
            ["Records merged", formatCount(step.records - step.entities)],
            ["Entities", formatCount(step.entities)],
          ]}
        />
      </Card>
      <Weights model={model} />
      <div className="columns">
        <Card
          title="Largest entities"
          hint={
            largest.length > 0
              ? "One that is far larger than the rest may be a wrong merge."
              : "No records were merged."
          }
        >
          {largest.length > 0 && (
            <EntityTable label="Largest entities" entities={largest.slice(0, LARGEST_SHOWN)} step={step} details={1} />
          )}
        </Card>
        <Card
          title="Ignored placeholders"
          hint={
            placeholders.length > 0
              ? "So many unrelated records share these that they count as empty."
              : "No value looked like a stand-in for “unknown”."
          }
        >
          {placeholders.length > 0 && <Table label="Placeholders" columns={PLACEHOLDER_COLUMNS} items={placeholders} />}
        </Card>
      </div>
    </>
  );
}

function Model({ step }: { readonly step: StepOverview }): ReactNode {
  return (
    <Loaded query={useGet<ModelReport>("model", { step: step.step })}>
      {(model) => <Report model={model} step={step} />}
    </Loaded>
  );
}

export default function ModelPage(): ReactNode {
  return (
    <StepPage title="Model" lead="How the last run told which records belong together.">
      {(step) => <Model step={step} />}
    </StepPage>
  );
}
