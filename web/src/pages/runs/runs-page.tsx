import "./runs.css";
import { type ReactNode, useState } from "react";
import { Link, useParams } from "wouter";
import type { RunDetail } from "../../../../src/app/project/results.js";
import type { Summary } from "../../../../src/core/summary.js";
import { useGet, useStatus } from "../../api/queries.js";
import { Page } from "../../shell/page.js";
import { NoRunsYet, RunButton } from "../../shell/running.js";
import { Card } from "../../ui/card.js";
import { formatMoment } from "../../ui/format.js";
import { Pager } from "../../ui/pager.js";
import { Loaded } from "../../ui/states.js";
import { Table, type TableColumn } from "../../ui/table.js";
import { Value } from "../../ui/value.js";
import { measuresOf, shown } from "./measures.js";
import { RunCard } from "./run-card.js";
import { RunStatus } from "./run-status.js";
import { Trends } from "./trends.js";

const PAGE_SIZE = 30;

function columnsOf(runs: readonly Summary[]): TableColumn<Summary>[] {
  return [
    { title: "Run", cell: ({ run }) => <Link href={`/runs/${run}`}>Run {run}</Link> },
    { title: "Status", cell: ({ status }) => <RunStatus status={status} /> },
    { title: "Started", cell: ({ startedAt }) => formatMoment(startedAt) },
    ...measuresOf(runs).map(
      (measure): TableColumn<Summary> => ({
        title: measure.title,
        kind: "number",
        cell: (run) => <Value value={shown(measure, run)} />,
      }),
    ),
  ];
}

function History({ latest, selected }: { readonly latest: Summary; readonly selected: number }): ReactNode {
  const [offset, setOffset] = useState(0);
  // Runs are numbered from 1, and none ever leaves the history.
  const total = latest.run as number;
  const history = useGet<Summary[]>("runs", { limit: PAGE_SIZE, before: total + 1 - offset }, true);
  return (
    <Loaded query={history}>
      {(runs) => (
        <>
          <Trends runs={runs} selected={selected} />
          <Card title="History">
            <Table
              label="Runs"
              columns={columnsOf(runs)}
              items={runs.map((run) => (run.run === latest.run ? latest : run))}
              keyOf={({ run }) => run as number}
              classOf={({ run }) => (run === selected ? "chosen" : undefined)}
            />
            <Pager things="runs" offset={offset} size={PAGE_SIZE} total={total} onMove={setOffset} />
          </Card>
        </>
      )}
    </Loaded>
  );
}

function EarlierRun({ run }: { readonly run: string }): ReactNode {
  const detail = useGet<RunDetail>(`runs/${encodeURIComponent(run)}`, {}, true);
  return <Loaded query={detail}>{({ summary }) => <RunCard run={summary} />}</Loaded>;
}

export default function RunsPage(): ReactNode {
  const { latest } = useStatus();
  const { run = String(latest?.run) } = useParams<{ run?: string }>();
  return (
    <Page
      title="Runs"
      lead="What each run read, merged and turned away."
      actions={latest && <RunButton look="primary" />}
    >
      {latest ? (
        <>
          {Number(run) === latest.run ? <RunCard run={latest} /> : <EarlierRun run={run} />}
          <History latest={latest} selected={Number(run)} />
        </>
      ) : (
        <NoRunsYet>A run reads your sources, checks them and writes the results. You can follow it here.</NoRunsYet>
      )}
    </Page>
  );
}
