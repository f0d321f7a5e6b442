import "./review.css";
import { CheckCheck, Flag } from "lucide-react";
import { type ReactNode, useEffect } from "react";
import type { ReviewPage as Pairs, StepOverview } from "../../../../src/app/project/results.js";
import { plural } from "../../../../src/core/words.js";
import { StepPage } from "../../shell/step.js";
import { Button } from "../../ui/button.js";
import { Notice } from "../../ui/notice.js";
import { Blank, Loaded } from "../../ui/states.js";
import { useKeys } from "../../ui/use-keys.js";
import { PairList } from "./pair-list.js";
import { PairView, UndoButton } from "./pair-view.js";
import { type Queue, useQueue } from "./use-queue.js";

function End({ page, queue }: { readonly page: Pairs; readonly queue: Queue }): ReactNode {
  if (page.total > 0) {
    const action = <Button onClick={() => queue.open(0)}>Go back to the start</Button>;
    return (
      <Blank icon={Flag} tone="info" title="You have reached the end" action={action}>
        {plural(page.total, "pair is", "pairs are")} still without an answer.
      </Blank>
    );
  }
  return (
    <Blank
      icon={CheckCheck}
      tone="good"
      title="Nothing to review"
      action={queue.canUndo && <UndoButton queue={queue} />}
    >
      {page.answered > 0
        ? "Every pair has an answer. The answers take effect in the next run."
        : "The last run was sure about every pair of records. Any that a later run doubts will wait for you here."}
    </Blank>
  );
}

function Review({ step }: { readonly step: StepOverview }): ReactNode {
  const queue = useQueue(step.step);
  useKeys({ u: queue.undo });
  const shown = queue.page.data;
  const outdated = shown !== undefined && shown.run < step.run;
  // A pair on screen is never swapped for another unasked, as the next key press would answer the wrong one.
  useEffect(() => {
    if (outdated && shown.pairs.length === 0) queue.open(0);
  });
  return (
    <Loaded query={queue.page}>
      {(page) =>
        page.pairs.length === 0 ? (
          <div className="card" role="status">
            <End page={page} queue={queue} />
          </div>
        ) : (
          <>
            {outdated && (
              <Notice role="status" action={<Button onClick={() => queue.open(0)}>Load its pairs</Button>}>
                Run {step.run} has finished. The pairs below are from run {page.run}.
              </Notice>
            )}
            <div className="review">
              <PairView pair={page.pairs[queue.position]} queue={queue} step={step} />
              <PairList page={page} queue={queue} step={step} />
            </div>
          </>
        )
      }
    </Loaded>
  );
}

export default function ReviewPage(): ReactNode {
  return (
    <StepPage title="Review" lead="Records that may be the same, where it takes a person to tell.">
      {(step) => <Review step={step} />}
    </StepPage>
  );
}
