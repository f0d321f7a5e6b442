import type { ReactNode } from "react";
import { Link } from "wouter";
import type { Finding } from "../../../../src/core/summary.js";
import { Notice, type Tone } from "../../ui/notice.js";

interface Props {
  readonly findings: readonly Finding[];
  readonly tone: Tone;
  /** Given a run, each finding links to its table. */
  readonly run?: number;
}

export function Findings({ findings, tone, run }: Props): ReactNode {
  if (findings.length === 0) return null;
  return (
    <div className="stack tight padded ruled">
      {findings.map(({ table, message }) => (
        <Notice
          key={`${table} ${message}`}
          tone={tone}
          title={run && <Link href={`/lineage?${new URLSearchParams({ run: String(run), table })}`}>{table}</Link>}
        >
          {message}
        </Notice>
      ))}
    </div>
  );
}
