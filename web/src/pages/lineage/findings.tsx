import { CircleAlert, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";
import type { Finding } from "../../../../src/core/summary.js";

interface Props {
  readonly findings: readonly Finding[];
  readonly tone: "warn" | "bad";
  /** Given a run, each finding links to its table. */
  readonly run?: number;
}

export function Findings({ findings, tone, run }: Props): ReactNode {
  return (
    <ul className={`list findings ${tone}`}>
      {findings.map(({ table, message }) => (
        <li key={`${table} ${message}`}>
          {tone === "warn" ? (
            <TriangleAlert role="img" aria-label="Warning" />
          ) : (
            <CircleAlert role="img" aria-label="Problem" />
          )}
          {run && <Link href={`/lineage?${new URLSearchParams({ run: String(run), table })}`}>{table}</Link>}
          <p>{message}</p>
        </li>
      ))}
    </ul>
  );
}
