import { Merge, SearchX } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Link } from "wouter";
import { usePathname } from "wouter/use-browser-location";
import type { EntityExplanation, RetiredEntity, StepOverview } from "../../../../src/app/project/results.js";
import { problemOf } from "../../api/client.js";
import { useGet } from "../../api/queries.js";
import { DecisionList } from "../../records/decision-list.js";
import { titleOf } from "../../records/words.js";
import { Page } from "../../shell/page.js";
import { PendingDecisions } from "../../shell/running.js";
import { NoStep, StepPicker, useStep } from "../../shell/step.js";
import { Button } from "../../ui/button.js";
import { Card } from "../../ui/card.js";
import { Notice } from "../../ui/notice.js";
import { Blank, Loaded } from "../../ui/states.js";
import { MergeDialog, PinDialog, SplitDialog } from "./corrections.js";
import { GoldenRecord } from "./golden-record.js";
import { History } from "./history.js";
import { Members } from "./members.js";

function Entity({ entity, step }: { readonly entity: EntityExplanation; readonly step: StepOverview }): ReactNode {
  const [shown, setShown] = useState<{ name: string }>();
  const [dialog, setDialog] = useState<ReactNode>();
  const show = (name: string): void => setShown({ name });
  const correcting = { entity, step, onClose: () => setDialog(undefined) };
  const name = titleOf(Object.fromEntries(entity.values.map(({ column, value }) => [column, value])), step);
  const actions = (
    <>
      <PendingDecisions />
      <Button icon={Merge} onClick={() => setDialog(<MergeDialog {...correcting} name={name} />)}>
        Merge with…
      </Button>
    </>
  );
  const lead = (
    <>
      <Link href="/entities">Entities</Link> / <code>{entity.entityId}</code>
    </>
  );
  return (
    <Page title="Entity" heading={<bdi>{name}</bdi>} lead={lead} actions={actions}>
      {entity.redirectedFrom && (
        <Notice>
          <code>{entity.redirectedFrom}</code> was merged into this entity, and now leads here.
        </Notice>
      )}
      <GoldenRecord
        step={step}
        entity={entity}
        onShow={show}
        onPin={(value) => setDialog(<PinDialog {...correcting} value={value} />)}
      />
      <Members
        entity={entity}
        step={step}
        shown={shown}
        onShow={show}
        onSplit={(record) => setDialog(<SplitDialog {...correcting} record={record} />)}
      />
      <div className="columns">
        <History {...entity} />
        <Card
          title="Decisions"
          hint={entity.decisions.length > 0 ? "About these records." : "Nobody has made one about these records."}
        >
          <DecisionList decisions={entity.decisions} />
        </Card>
      </div>
      {dialog}
    </Page>
  );
}

function Explained({ step }: { readonly step: StepOverview }): ReactNode {
  // Passed on still encoded: the router's own decoding would spoil a key that holds a slash or a percent sign.
  const reference = usePathname().split("/")[2];
  const explained = useGet<EntityExplanation | RetiredEntity>(`entities/${reference}`, { step: step.step });
  const missing = problemOf(explained.error)?.code === "notFound";
  if (explained.data?.kind === "entity" && !missing) {
    return <Entity key={`${explained.data.entityId} ${explained.data.run}`} entity={explained.data} step={step} />;
  }
  const search = (
    <Link className="button" href="/entities">
      Search the entities
    </Link>
  );
  return (
    <Page title="Entity" actions={<StepPicker />}>
      {missing ? (
        <Blank icon={SearchX} title="There is no such entity" action={search}>
          {explained.error?.message}
        </Blank>
      ) : (
        <Loaded query={explained}>
          {(retired) => (
            <>
              <Notice title="This entity is retired.">
                All the records of <code>{retired.entityId}</code> have left the data. Its id will never be used again.
              </Notice>
              <History {...retired} />
            </>
          )}
        </Loaded>
      )}
    </Page>
  );
}

export default function EntityPage(): ReactNode {
  const step = useStep();
  if (step) return <Explained step={step} />;
  return (
    <Page title="Entity">
      <NoStep />
    </Page>
  );
}
