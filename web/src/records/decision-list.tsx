import { Equal, EqualNot, Pin, Undo2 } from "lucide-react";
import { Fragment, type ReactNode } from "react";
import { Link } from "wouter";
import type { DecisionStatus } from "../../../src/app/project/results.js";
import { formatCount } from "../../../src/core/words.js";
import { undo } from "../api/decisions.js";
import { Button } from "../ui/button.js";
import { formatMoment } from "../ui/format.js";
import { Badge } from "../ui/notice.js";
import { entityPath, labelOf } from "./words.js";

const ICONS = { same: Equal, different: EqualNot, pin: Pin };
const RECORDS_NAMED = 4;

function Statement({ decision: { kind, records, column } }: { readonly decision: DecisionStatus }): ReactNode {
  const [first, ...others] = records.slice(0, RECORDS_NAMED).map((name, position) => (
    <Fragment key={name}>
      {position > 1 && ", "}
      <Link href={entityPath(name)}>{name}</Link>
    </Fragment>
  ));
  if (column !== undefined) {
    return (
      <>
        {labelOf(column)} comes from {first}
      </>
    );
  }
  return (
    <>
      {first} is {kind === "same" ? "the same as" : "different from"} {others}
      {records.length > RECORDS_NAMED && ` and ${formatCount(records.length - RECORDS_NAMED)} more`}
    </>
  );
}

function Entry({ decision }: { readonly decision: DecisionStatus }): ReactNode {
  const { number, kind, by, at, note, undone, pending } = decision;
  const Icon = ICONS[kind];
  return (
    <li className="entry">
      <Icon className="muted" />
      <div>
        <p className={undone && "undone"}>
          <Statement decision={decision} /> {pending && <Badge tone="warn">Awaits a run</Badge>}
        </p>
        <p className="muted small">
          Decision {number} · <bdi>{by}</bdi>, {formatMoment(at)}
          {note && ` · “${note}”`}
          {undone && ` · undone by ${undone.by}, ${formatMoment(undone.at)}`}
        </p>
      </div>
      {!undone && (
        <Button look="quiet" icon={Undo2} label={`Undo decision ${number}`} onClick={() => undo(number)}>
          Undo
        </Button>
      )}
    </li>
  );
}

export function DecisionList({ decisions }: { readonly decisions: readonly DecisionStatus[] }): ReactNode {
  return (
    <ol className="list">
      {decisions.map((decision) => (
        <Entry key={decision.number} decision={decision} />
      ))}
    </ol>
  );
}
