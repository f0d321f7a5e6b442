import { ChevronLeft, ChevronRight } from "lucide-react";
import { type ReactNode, useEffect, useRef } from "react";
import type { ReviewPage, StepOverview } from "../../../../src/app/project/results.js";
import { formatCount, formatShare } from "../../../../src/core/words.js";
import { useGet } from "../../api/queries.js";
import { titleOf } from "../../records/words.js";
import { Button } from "../../ui/button.js";
import { Card } from "../../ui/card.js";
import { DownloadButton } from "../../ui/download-button.js";
import { Badge, type Tone } from "../../ui/notice.js";
import { type Answer, PAGE_SIZE, type Queue } from "./use-queue.js";

const MARKS: Record<Answer["kind"], { tone: Tone; word: string }> = {
  same: { tone: "good", word: "Same" },
  different: { tone: "bad", word: "Different" },
  skipped: { tone: "plain", word: "Skipped" },
  taken: { tone: "warn", word: "Answered" },
};

interface Props {
  readonly page: ReviewPage;
  readonly queue: Queue;
  readonly step: StepOverview;
}

export function PairList({ page, queue, step }: Props): ReactNode {
  const { total } = useGet<ReviewPage>("review", { step: step.step, limit: 0 }).data ?? page;
  const list = useRef<HTMLOListElement>(null);
  // Only the list scrolls: `scrollIntoView` would move the page too, away from the pair.
  useEffect(() => {
    const holder = list.current as HTMLElement;
    const item = holder.children[queue.position] as HTMLElement;
    holder.scrollTop = item.offsetTop - (holder.clientHeight - item.clientHeight) / 2;
  }, [queue.position]);

  const paging = page.total > PAGE_SIZE && (
    <span>
      <Button
        look="quiet"
        icon={ChevronLeft}
        label="Previous pairs"
        disabled={page.offset === 0}
        onClick={() => queue.open(Math.max(0, page.offset - PAGE_SIZE))}
      />
      <Button
        look="quiet"
        icon={ChevronRight}
        label="Next pairs"
        disabled={page.offset + page.pairs.length >= page.total}
        onClick={queue.nextPage}
      />
    </span>
  );
  const hint = page.offset > 0 ? `From number ${formatCount(page.offset + 1)}` : "Most useful first";
  return (
    <Card title={`${formatCount(total)} to review`} hint={hint} actions={paging}>
      <ol ref={list} className="pairs">
        {page.pairs.map(({ left, right, score }, position) => {
          const answer = queue.answerAt(position);
          const current = position === queue.position;
          return (
            <li key={`${left.record.name} ${right.record.name}`}>
              <button type="button" aria-current={current} onClick={() => queue.select(position)}>
                <span className="clip">{titleOf(left.record.values, step)}</span>
                <span className="clip muted">{titleOf(right.record.values, step)}</span>
                {answer ? (
                  <Badge tone={MARKS[answer.kind].tone}>{MARKS[answer.kind].word}</Badge>
                ) : (
                  <span className="muted small">{formatShare(score)}</span>
                )}
              </button>
            </li>
          );
        })}
      </ol>
      <div className="toolbar ruled">
        <span className="muted small row" title="These keys move down and up the list">
          <kbd>J</kbd> <kbd>K</kbd>
        </span>
        <DownloadButton path="review" query={{ step: step.step }} name="review" />
      </div>
    </Card>
  );
}
