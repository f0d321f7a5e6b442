import type { ReactNode } from "react";
import { Link } from "wouter";
import type { Change } from "../../../../src/app/project/results.js";
import { entityPath } from "../../records/words.js";
import { Card } from "../../ui/card.js";

interface Props {
  readonly entityId: string;
  readonly history: readonly Change[];
}

/** A change in words, as the entity `own` went through it, and the other entity that took part. */
function told({ change, entityId, previousId }: Change, own: string): [words: string, other?: string | null] {
  const isSubject = entityId === own;
  if (change === "merged") return isSubject ? ["Took in", previousId] : ["Merged into", entityId];
  if (change === "split") return isSubject ? ["Split off from", previousId] : ["Lost records to", entityId];
  return [{ created: "First seen", updated: "Its records or values changed", retired: "Its last record left" }[change]];
}

export function History({ entityId, history }: Props): ReactNode {
  return (
    <Card title="History" hint="Newest first.">
      <ol className="list">
        {history.toReversed().map((change) => {
          const [words, other] = told(change, entityId);
          return (
            <li key={change.sequence} className="entry">
              <div>
                {words}{" "}
                {other && (
                  <Link href={entityPath(other)}>
                    <code>{other}</code>
                  </Link>
                )}
              </div>
              <Link href={`/runs/${change.run}`}>Run {change.run}</Link>
            </li>
          );
        })}
      </ol>
    </Card>
  );
}
