import "./comparison.css";
import type { ReactNode } from "react";
import { Link } from "wouter";
import type { ReviewPair, StepOverview } from "../../../../src/app/project/results.js";
import { formatShare } from "../../../../src/core/words.js";
import type { Evidence } from "../../../../src/matching/types.js";
import { Origin } from "../../records/origin.js";
import { scaleOf, WeightBar } from "../../records/weight-bar.js";
import { columnsOf, entityPath, labelOf } from "../../records/words.js";
import { capitalised } from "../../ui/format.js";
import { Value } from "../../ui/value.js";
import { Difference } from "./difference.js";

const SIDES = ["left", "right"] as const;

/** The evidence that comes from no field. */
const BACKGROUND: Record<string, string> = { prior: "Starting odds", related: "Maybe related" };

/** Columns that are compared as one thing, such as the parts of an address, and what came of it. */
interface Group {
  readonly columns: readonly string[];
  readonly evidence: readonly Evidence[];
}

function groupsOf(columns: readonly string[], evidence: readonly Evidence[]): Group[] {
  const ungrouped = new Set(columns);
  const unshown = new Set(evidence);
  const groups: Group[] = [];
  for (const column of ungrouped) {
    const own = evidence.filter((item) => item.columns.includes(column) && unshown.delete(item));
    const together = [column, ...own.flatMap((item) => item.columns)];
    groups.push({ columns: together.filter((each) => ungrouped.delete(each)), evidence: own });
  }
  return groups;
}

/** Two records side by side, with the evidence beside each field. Columns that neither has are left out. */
export function Comparison({ pair, step }: { readonly pair: ReviewPair; readonly step: StepOverview }): ReactNode {
  const { evidence, score } = pair.explanation;
  const [alone, overall] = [score, pair.score].map(formatShare);
  const values = { left: pair.left.record.values, right: pair.right.record.values };
  const filled = columnsOf(step).filter((column) => values.left[column] || values.right[column]);
  const scale = scaleOf(evidence);

  function rowsOf(group: Group): ReactNode {
    const compared = group.evidence.length > 0;
    // Two spellings of one value, such as a phone number with and without brackets, are no difference.
    const differs = group.evidence.some(({ left, right }) => left !== right);
    const hasBoth = group.columns.every((column) => values.left[column] && values.right[column]);
    const labelOfItem = ({ name, level }: Evidence): string => {
      const outcome = level === "missing" && hasBoth ? "ignored" : level;
      return group.evidence.length > 1 ? `${labelOf(name)}: ${outcome}` : capitalised(outcome);
    };
    return group.columns.map((column, place) => (
      <tr key={column} className={compared ? undefined : "muted"}>
        <th scope="row" className="muted">
          {labelOf(column)}
        </th>
        {SIDES.map((side) => (
          <td key={side}>
            {differs ? (
              <Difference left={values.left[column]} right={values.right[column]} side={side} />
            ) : (
              <Value value={values[side][column]} />
            )}
          </td>
        ))}
        {place === 0 && (
          <td rowSpan={group.columns.length} className="evidence">
            {group.evidence.map((item) => (
              <WeightBar key={item.name} label={labelOfItem(item)} weight={item.weight} scale={scale} />
            ))}
          </td>
        )}
      </tr>
    ));
  }

  return (
    <table className="table comparison" aria-label="The two records">
      <thead>
        <tr>
          <th scope="col" className="field-names">
            Field
          </th>
          {[pair.left, pair.right].map(({ record }) => (
            <th key={record.name} scope="col">
              <Link href={entityPath(record.entityId)}>{record.name}</Link>
              <br />
              <Origin record={record} />
            </th>
          ))}
          <th scope="col" className="evidence">
            <strong>Evidence</strong>
            <div>Green speaks for, orange against</div>
          </th>
        </tr>
      </thead>
      <tbody>{groupsOf(filled, evidence).map(rowsOf)}</tbody>
      <tfoot>
        <tr>
          <td colSpan={3} className="muted small">
            Taken alone, these two records add up to a {alone} match.
            {overall !== alone && ` With the other records in view, it is ${overall}.`}
          </td>
          <td className="evidence">
            {evidence
              .filter(({ columns }) => columns.length === 0)
              .map(({ name, weight }) => (
                <WeightBar key={name} label={BACKGROUND[name] ?? labelOf(name)} weight={weight} scale={scale} quiet />
              ))}
          </td>
        </tr>
      </tfoot>
    </table>
  );
}
