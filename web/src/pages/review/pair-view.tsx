import { Equal, EqualNot, Undo2 } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { Link } from "wouter";
import type { ReviewPair, ReviewSide, StepOverview } from "../../../../src/app/project/results.js";
import { formatShare, plural } from "../../../../src/core/words.js";
import type { Problem } from "../../../../src/server/refusal.js";
import { detailsOf, entityPath, titleOf } from "../../records/words.js";
import { Button } from "../../ui/button.js";
import { Card } from "../../ui/card.js";
import { formatMoment } from "../../ui/format.js";
import { Badge, Notice } from "../../ui/notice.js";
import { useKeys } from "../../ui/use-keys.js";
import { Comparison } from "./comparison.js";
import { type Answer, isKeyed, isSettled, type Queue } from "./use-queue.js";

interface Props {
  readonly pair: ReviewPair;
  readonly queue: Queue;
  readonly step: StepOverview;
}

function refusalWords({ chain = [], agrees, message }: Problem): string {
  if (chain.length !== 1) return message;
  const [{ by, at, kind }] = chain;
  const outcome = agrees ? "You agree, so there is nothing to add." : "Your answer was not saved.";
  return `${by} marked it as ${kind} on ${formatMoment(at)}. ${outcome}`;
}

function Outcome({ answer }: { readonly answer?: Answer }): ReactNode {
  if (!answer || answer.kind === "skipped") return null;
  return (
    <div className="padded">
      {answer.kind === "taken" ? (
        <Notice tone="warn" role="alert" title="This pair is already answered.">
          {refusalWords(answer.problem)}
        </Notice>
      ) : (
        <Notice tone="good">You marked this pair as {answer.kind}. Undo that to change your answer.</Notice>
      )}
    </div>
  );
}

function Others({ side, step }: { readonly side: ReviewSide; readonly step: StepOverview }): ReactNode {
  const { record, others, recordCount } = side;
  const unlisted = recordCount - 1 - others.length;
  return (
    <li className="stack tight">
      <h3 className="small">
        <Link href={entityPath(record.entityId)}>{record.name}</Link>{" "}
        <span className="muted">
          {recordCount === 1 ? "stands alone" : `is already merged with ${plural(recordCount - 1, "record")}`}
        </span>
      </h3>
      {others.map(({ name, values }) => (
        <div key={name} className="other">
          <bdi>{titleOf(values, step)}</bdi> <span className="muted small">{name}</span>
          <p className="muted small">{detailsOf(values, step)}</p>
        </div>
      ))}
      {unlisted > 0 && <p className="muted small">and {plural(unlisted, "more record")}</p>}
    </li>
  );
}

export function UndoButton({ queue }: Pick<Props, "queue">): ReactNode {
  return (
    <Button icon={Undo2} shortcut="U" disabled={!queue.canUndo} onClick={queue.undo}>
      Undo
    </Button>
  );
}

/** It stays mounted from pair to pair, so that the focus stays on the button that was pressed. */
function Answers({ pair, queue }: Omit<Props, "step">): ReactNode {
  const [draft, setDraft] = useState({ pair, note: "" });
  const note = draft.pair === pair ? draft.note : "";
  const settled = isSettled(queue.answerAt(queue.position));
  const closed = settled || !isKeyed(pair);
  const same = (): Promise<void> => queue.answer("same", note.trim() || undefined);
  const different = (): Promise<void> => queue.answer("different", note.trim() || undefined);
  useKeys({
    s: same,
    d: different,
    n: queue.skip,
    j: () => queue.select(queue.position + 1),
    k: () => queue.select(queue.position - 1),
  });
  return (
    <div className="answers">
      <div className="row">
        <Button className="good" icon={Equal} shortcut="S" disabled={closed} onClick={same}>
          Same
        </Button>
        <Button className="bad" icon={EqualNot} shortcut="D" disabled={closed} onClick={different}>
          Different
        </Button>
        <Button shortcut="N" onClick={queue.skip}>
          {settled ? "Next" : "Skip"}
        </Button>
        <UndoButton queue={queue} />
      </div>
      <input
        className="input"
        aria-label="Note"
        placeholder="Add a note (optional)"
        maxLength={2000}
        disabled={closed}
        value={note}
        onChange={(event) => setDraft({ pair, note: event.target.value })}
        onKeyDown={(event) => ["Enter", "Escape"].includes(event.key) && event.currentTarget.blur()}
      />
    </div>
  );
}

export function PairView({ pair, queue, step }: Props): ReactNode {
  const { left, right, score, reason } = pair;
  const names = [left, right].map(({ record }) => titleOf(record.values, step));
  // Each new pair is read from its top.
  useEffect(() => void scrollTo(0, 0), [pair]);
  return (
    <div className="stack">
      <Card
        title="Are these the same?"
        hint={`Why you are asked: ${reason}.`}
        actions={<Badge tone="info">{formatShare(score)} match</Badge>}
      >
        <p className="spoken" role="status">
          Pair {queue.position + 1}: {names.join(" and ")}
        </p>
        <Answers pair={pair} queue={queue} />
        {!isKeyed(pair) && (
          <div className="padded">
            <Notice tone="warn" title="This pair cannot be answered yet.">
              A record here has no key, so an answer could not follow it to the next run. Ask whoever keeps the pipeline
              to set <code>key</code> on its source.
            </Notice>
          </div>
        )}
        <Outcome answer={queue.answerAt(queue.position)} />
        <Comparison pair={pair} step={step} />
      </Card>
      {left.recordCount + right.recordCount > 2 && (
        <Card title="Who else is affected" hint="Your answer holds for these records too.">
          <ul className="others">
            <Others side={left} step={step} />
            <Others side={right} step={step} />
          </ul>
        </Card>
      )}
    </div>
  );
}
