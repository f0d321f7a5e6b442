import type { ReactNode } from "react";
import { useStatus } from "../api/queries.js";
import { Notice } from "../ui/notice.js";

interface Props {
  /** It names the browser's tab too, and so reaches its history: it never holds a value from the data. */
  readonly title: string;
  readonly heading?: ReactNode;
  readonly lead?: ReactNode;
  readonly actions?: ReactNode;
  readonly children: ReactNode;
}

export function Page({ title, heading = title, lead, actions, children }: Props): ReactNode {
  const { pipeline, startFailure } = useStatus();
  return (
    <>
      <title>{`${title} · ${pipeline} · Onefold`}</title>
      <header className="page-header">
        <div>
          <h1>{heading}</h1>
          {lead && <p className="muted">{lead}</p>}
        </div>
        {actions && <div className="row">{actions}</div>}
      </header>
      {startFailure && (
        <Notice tone="bad" role="alert" title="The run could not go ahead.">
          {startFailure}
        </Notice>
      )}
      {children}
    </>
  );
}
