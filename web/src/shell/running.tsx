import { useMutation } from "@tanstack/react-query";
import { CirclePlay, LoaderCircle, Play } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { plural } from "../../../src/core/words.js";
import { post } from "../api/client.js";
import { refresh, useStatus } from "../api/queries.js";
import { Button } from "../ui/button.js";
import { Blank } from "../ui/states.js";
import { toast } from "../ui/toast.js";

export function RunButton({ look }: { readonly look?: "primary" }): ReactNode {
  const { running } = useStatus();
  const starting = useMutation({
    mutationFn: () => post("runs"),
    onError: ({ message }) => toast("warn", message),
    onSettled: refresh,
  });
  const busy = running || starting.isPending;
  return (
    <Button look={look} disabled={busy} onClick={() => starting.mutate()}>
      {busy ? <LoaderCircle className="spin" /> : <Play />}
      {busy ? "Running…" : "Run now"}
    </Button>
  );
}

/** How many decisions the data does not show yet, with the button that applies them. */
export function PendingDecisions(): ReactNode {
  const { decisions, latest, running } = useStatus();
  const failed = !running && latest && latest.status !== "succeeded";
  return (
    <>
      <p className="muted" role="status">
        {decisions.pending > 0 && `${plural(decisions.pending, "decision awaits", "decisions await")} the next run. `}
        {failed && <Link href="/runs">The last run failed.</Link>}
      </p>
      {(decisions.pending > 0 || running) && <RunButton look="primary" />}
    </>
  );
}

export function NoRunsYet({ children }: { readonly children: ReactNode }): ReactNode {
  return (
    <div className="card">
      <Blank icon={CirclePlay} tone="info" title="No run has finished yet" action={<RunButton look="primary" />}>
        {children}
      </Blank>
    </div>
  );
}
