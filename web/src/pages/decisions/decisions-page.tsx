import { ListChecks } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { DecisionList as Decisions } from "../../../../src/app/project/results.js";
import { plural } from "../../../../src/core/words.js";
import { useGet } from "../../api/queries.js";
import { DecisionList } from "../../records/decision-list.js";
import { StepPage } from "../../shell/step.js";
import { Card } from "../../ui/card.js";
import { Pager } from "../../ui/pager.js";
import { Blank, Loaded } from "../../ui/states.js";

const PAGE_SIZE = 25;

function Log({ step }: { readonly step: string }): ReactNode {
  const [offset, setOffset] = useState(0);
  return (
    <Loaded query={useGet<Decisions>("decisions", { step, offset, limit: PAGE_SIZE }, true)}>
      {({ decisions, total }) =>
        total === 0 ? (
          <div className="card">
            <Blank icon={ListChecks} title="No decisions yet">
              Answer a pair under Review, or correct an entity, and it is listed here, where it can be undone.
            </Blank>
          </div>
        ) : (
          <Card title={plural(total, "decision")} hint="Newest first.">
            <DecisionList decisions={decisions} />
            <Pager things="decisions" offset={offset} size={PAGE_SIZE} total={total} onMove={setOffset} />
          </Card>
        )
      }
    </Loaded>
  );
}

export default function DecisionsPage(): ReactNode {
  return (
    <StepPage title="Decisions" lead="Who decided what. A decision outranks every score, in every later run.">
      {({ step }) => <Log step={step} />}
    </StepPage>
  );
}
