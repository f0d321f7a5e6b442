import { Unlink } from "lucide-react";
import { Fragment, type ReactNode } from "react";
import type { StepOverview } from "../../../src/app/project/results.js";
import { useStatus } from "../api/queries.js";
import { stored } from "../ui/shared.js";
import { Blank } from "../ui/states.js";
import { Page } from "./page.js";
import { NoRunsYet, PendingDecisions } from "./running.js";

export const chosenStep = stored("step");

/** The resolve step that the steward is working on. */
export function useStep(): StepOverview | undefined {
  const { steps } = useStatus();
  const chosen = chosenStep.use();
  return steps.find(({ step }) => step === chosen) ?? steps[0];
}

export function StepPicker(): ReactNode {
  const { steps } = useStatus();
  const current = useStep();
  if (steps.length < 2) return null;
  return (
    <select
      className="input"
      aria-label="Which entities"
      value={current?.step}
      onChange={(event) => chosenStep.set(event.target.value)}
    >
      {steps.map(({ step }) => (
        <option key={step}>{step}</option>
      ))}
    </select>
  );
}

export function NoStep(): ReactNode {
  const { latest } = useStatus();
  if (latest?.status !== "succeeded") {
    return <NoRunsYet>This page fills in once a run has looked for records that belong together.</NoRunsYet>;
  }
  return (
    <div className="card">
      <Blank icon={Unlink} title="This pipeline does not look for duplicates">
        This page is about records that describe the same person or company. To find them, whoever keeps the pipeline
        can add a <code>resolve</code> step.
      </Blank>
    </div>
  );
}

interface Props {
  readonly title: string;
  readonly lead: string;
  readonly children: (step: StepOverview) => ReactNode;
}

/** A page about one resolve step. */
export function StepPage({ title, lead, children }: Props): ReactNode {
  const step = useStep();
  const actions = step && (
    <>
      <PendingDecisions />
      <StepPicker />
    </>
  );
  return (
    <Page title={title} lead={lead} actions={actions}>
      {step ? <Fragment key={step.step}>{children(step)}</Fragment> : <NoStep />}
    </Page>
  );
}
