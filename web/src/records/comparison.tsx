import "./records.css";
import type { ReactNode } from "react";
import { Link } from "wouter";
import type { SourceRecord, StepOverview } from "../../../src/app/project/results.js";
import { Difference } from "./difference.js";
import { columnsOf, entityPath, labelOf, originOf } from "./words.js";

interface Props {
  readonly left: SourceRecord;
  readonly right: SourceRecord;
  readonly step: StepOverview;
}

/** Two records side by side. Columns that neither has are left out. */
export function Comparison({ left, right, step }: Props): ReactNode {
  const compared = new Set(step.fields.map(({ column }) => column));
  const columns = columnsOf(step).filter((column) => left.values[column] || right.values[column]);
  return (
    <table className="table comparison" aria-label="The two records">
      <thead>
        <tr>
          <th scope="col" className="field-names">
            Field
          </th>
          {[left, right].map((record) => (
            <th key={record.name} scope="col">
              <Link href={entityPath(record.entityId)}>{record.name}</Link>
              <div>{originOf(record)}</div>
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {columns.map((column) => (
          <tr key={column} className={compared.has(column) ? undefined : "muted uncompared"}>
            <th scope="row" className="muted">
              {labelOf(column)}
            </th>
            {(["left", "right"] as const).map((side) => (
              <td key={side}>
                <Difference left={left.values[column]} right={right.values[column]} side={side} />
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
