import type { ReactNode } from "react";
import { Link } from "wouter";
import type { EntitySummary, StepOverview } from "../../../src/app/project/results.js";
import { formatCount } from "../../../src/core/words.js";
import { Table, type TableColumn } from "../ui/table.js";
import { Value } from "../ui/value.js";
import { detailColumnsOf, entityPath, labelOf, titleOf } from "./words.js";

interface Props {
  readonly label: string;
  readonly entities: readonly EntitySummary[];
  readonly step: StepOverview;
  /** How many columns follow the name and the count. */
  readonly details?: number;
}

export function EntityTable({ label, entities, step, details = 6 }: Props): ReactNode {
  const columns: TableColumn<EntitySummary>[] = [
    {
      title: "Entity",
      cell: ({ entityId, values }) => (
        <Link href={entityPath(entityId)}>
          <Value value={titleOf(values, step)} clipped />
        </Link>
      ),
    },
    { title: "Records", kind: "number", cell: ({ recordCount }) => formatCount(recordCount) },
    ...detailColumnsOf(step)
      .slice(0, details)
      .map(
        (column): TableColumn<EntitySummary> => ({
          title: labelOf(column),
          cell: ({ values }) => <Value value={values[column]} clipped />,
        }),
      ),
  ];
  return <Table label={label} columns={columns} items={entities} keyOf={({ entityId }) => entityId} />;
}
