import { Archive } from "lucide-react";
import { type ReactNode, useMemo, useRef } from "react";
import { useSearchParams } from "wouter";
import type { RunDetail } from "../../../../src/app/project/results.js";
import type { Summary } from "../../../../src/core/summary.js";
import { useGet } from "../../api/queries.js";
import { Page } from "../../shell/page.js";
import { NoRunsYet } from "../../shell/running.js";
import { formatMoment } from "../../ui/format.js";
import { Graph } from "../../ui/graph.js";
import { Blank, Loaded } from "../../ui/states.js";
import { NodePanel } from "./node-panel.js";
import { ownerOf, pipelineGraph } from "./pipeline-graph.js";

const RUNS_OFFERED = 30;
/** In pixels. */
const PANEL_IN_SIGHT = 300;

function Pipeline({ summary, manifest }: Required<RunDetail>): ReactNode {
  const [query, setQuery] = useSearchParams();
  const graph = useMemo(() => pipelineGraph(summary, manifest), [summary, manifest]);
  const wanted = ownerOf(query.get("table") ?? graph.nodes.find(({ tone }) => tone === "bad")?.id ?? "");
  const { nodes } = manifest;
  const node = nodes.find(({ name }) => name === wanted) ?? nodes.find(({ role }) => role === "step") ?? nodes[0];
  const panel = useRef<HTMLDivElement>(null);
  function select(id: string): void {
    setQuery({ run: String(summary.run), table: ownerOf(id) }, { replace: true });
    // Under a tall graph, the table would open out of sight.
    const hidden = (panel.current?.getBoundingClientRect().top ?? 0) + PANEL_IN_SIGHT - innerHeight;
    if (hidden > 0) scrollBy({ top: hidden, behavior: "smooth" });
  }
  return (
    <>
      <div className="card">
        <Graph label="The pipeline" {...graph} selected={node.name} onSelect={select} />
      </div>
      <div ref={panel}>
        <NodePanel
          key={`${summary.run} ${node.name}`}
          node={node}
          run={summary}
          manifest={manifest}
          onSelect={select}
        />
      </div>
    </>
  );
}

function RunLineage({ run }: { readonly run: string }): ReactNode {
  return (
    <Loaded query={useGet<RunDetail>(`runs/${encodeURIComponent(run)}`)}>
      {({ summary, manifest }) =>
        manifest ? (
          <Pipeline summary={summary} manifest={manifest} />
        ) : (
          <div className="card">
            <Blank icon={Archive} title={`Run ${run} has no tables to show`}>
              Only recent runs keep their tables, and only if they got far enough to save them. Choose another run.
            </Blank>
          </div>
        )
      }
    </Loaded>
  );
}

export default function LineagePage(): ReactNode {
  const [query, setQuery] = useSearchParams();
  const history = useGet<Summary[]>("runs", { limit: RUNS_OFFERED });
  const runs = history.data?.filter(({ status }) => status === "succeeded" || status === "failed") ?? [];
  const run = query.get("run") ?? runs[0]?.run?.toString();
  const picker = run && (
    <select
      className="input"
      aria-label="Which run"
      value={run}
      onChange={(event) => setQuery({ ...Object.fromEntries(query), run: event.target.value })}
    >
      {runs.map((each) => (
        <option key={each.run} value={each.run}>
          Run {each.run} · {formatMoment(each.startedAt)} {each.status === "failed" && "· failed"}
        </option>
      ))}
      {runs.every((each) => String(each.run) !== run) && <option value={run}>Run {run}</option>}
    </select>
  );
  return (
    <Page
      title="Lineage"
      lead="How rows flow from your sources to the results. Choose a table to look inside."
      actions={picker}
    >
      <Loaded query={history}>
        {() =>
          run ? <RunLineage run={run} /> : <NoRunsYet>After a run, this page maps where every row went.</NoRunsYet>
        }
      </Loaded>
    </Page>
  );
}
