import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { Link } from "wouter";
import type { LookupResult, StepOverview } from "../../../../src/app/project/results.js";
import { formatShare } from "../../../../src/core/words.js";
import { post } from "../../api/client.js";
import { detailsOf, entityPath, labelOf, titleOf } from "../../records/words.js";
import { Button } from "../../ui/button.js";
import { Badge, Notice, type Tone } from "../../ui/notice.js";

const VERDICTS: Record<LookupResult["status"], { tone: Tone; title: string; text: string }> = {
  known: {
    tone: "good",
    title: "Already known.",
    text: "A run would merge these details into the first entity below.",
  },
  possible: { tone: "warn", title: "Possibly known.", text: "These come close, but it takes a person to tell." },
  unknown: { tone: "info", title: "Not known.", text: "No entity is close enough to these details." },
};

function Verdict({ result, step }: { readonly result: LookupResult; readonly step: StepOverview }): ReactNode {
  const { tone, title, text } = VERDICTS[result.status];
  return (
    <>
      <div className="padded ruled">
        <Notice tone={tone} title={title} role="status">
          {text}
        </Notice>
      </div>
      <ol className="list">
        {result.candidates.map(({ entityId, values, score }) => (
          <li key={entityId} className="entry">
            <div>
              <Link href={entityPath(entityId)}>{titleOf(values, step)}</Link>
              <p className="muted small">{detailsOf(values, step)}</p>
            </div>
            <Badge>{formatShare(score)} match</Badge>
          </li>
        ))}
      </ol>
    </>
  );
}

/** Scores typed details as a run would, so it finds what a search misses for a slip or a nickname. */
export function Lookup({ step }: { readonly step: StepOverview }): ReactNode {
  const [typed, setTyped] = useState<Readonly<Record<string, string>>>({});
  const given = Object.entries(typed).filter(([, value]) => value.trim() !== "");
  const asking = useMutation({
    mutationFn: () => post<LookupResult>("lookup", { step: step.step, record: Object.fromEntries(given) }),
  });
  return (
    <>
      <form
        className="stack padded"
        autoComplete="off"
        onSubmit={(event) => {
          event.preventDefault();
          asking.mutate();
        }}
      >
        <p className="muted">Fill in what you know. Slips and other spellings are allowed for, and nothing is saved.</p>
        <div className="fields">
          {step.fields.map(({ column }) => (
            <label key={column} className="field">
              {labelOf(column)}
              <input className="input" onChange={(event) => setTyped({ ...typed, [column]: event.target.value })} />
            </label>
          ))}
        </div>
        <div>
          <Button type="submit" look="primary" disabled={given.length === 0}>
            Check
          </Button>
        </div>
        {asking.error && (
          <Notice tone="bad" role="alert">
            {asking.error.message}
          </Notice>
        )}
      </form>
      {asking.data && <Verdict result={asking.data} step={step} />}
    </>
  );
}
