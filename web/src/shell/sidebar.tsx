import { Activity, ChartColumn, Contact, Inbox, ListChecks, LoaderCircle, Network, UserRound } from "lucide-react";
import type { ReactNode } from "react";
import { Link, useLocation } from "wouter";
import type { ReviewPage } from "../../../src/app/project/results.js";
import { useGet, useStatus } from "../api/queries.js";
import { Button } from "../ui/button.js";
import { formatCompact } from "../ui/format.js";
import { Badge } from "../ui/notice.js";
import { useStep } from "./step.js";
import { askForName, steward } from "./steward.js";
import { ThemeButton } from "./theme.js";

function QueueSize({ step }: { readonly step: string }): ReactNode {
  const total = useGet<ReviewPage>("review", { step, limit: 0 }).data?.total;
  return total ? <Badge tone="info">{formatCompact(total)}</Badge> : null;
}

function RunState(): ReactNode {
  const { running, latest } = useStatus();
  if (running) return <LoaderCircle className="spin" role="img" aria-label="in progress" />;
  return latest && latest.status !== "succeeded" && <Badge tone="bad">failed</Badge>;
}

export function Sidebar(): ReactNode {
  const { pipeline } = useStatus();
  const step = useStep();
  const name = steward.use();
  const [path] = useLocation();
  const pages = [
    { to: "/runs", title: "Runs", icon: Activity, extra: <RunState /> },
    { to: "/lineage", title: "Lineage", icon: Network },
    { to: "/review", title: "Review", icon: Inbox, extra: step && <QueueSize step={step.step} /> },
    { to: "/entities", title: "Entities", icon: Contact },
    { to: "/decisions", title: "Decisions", icon: ListChecks },
    { to: "/model", title: "Model", icon: ChartColumn },
  ];
  return (
    <header className="sidebar">
      <div className="brand">
        <img src="/logo.svg" alt="" width={30} height={30} />
        <div>
          <strong>Onefold</strong>
          <span className="muted small clip">{pipeline}</span>
        </div>
      </div>
      <nav className="navigation" aria-label="Pages">
        {pages.map(({ to, title, icon: Icon, extra }) => (
          <Link key={to} href={to} aria-current={path.startsWith(to) ? "page" : undefined}>
            <Icon /> {title} {extra}
          </Link>
        ))}
      </nav>
      <div className="preferences">
        <Button look="quiet" icon={UserRound} title="The name on your decisions" onClick={askForName}>
          <span className="clip">{name || "Add your name"}</span>
        </Button>
        <ThemeButton />
      </div>
    </header>
  );
}
