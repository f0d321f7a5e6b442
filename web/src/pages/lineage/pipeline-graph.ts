import {
  ArrowRightLeft,
  Braces,
  Cloud,
  Code,
  Database,
  FileOutput,
  FileText,
  Funnel,
  Layers,
  type LucideIcon,
  Merge,
  ScanSearch,
} from "lucide-react";
import type { Summary } from "../../../../src/core/summary.js";
import { formatCount, plural } from "../../../../src/core/words.js";
import type { Manifest } from "../../../../src/store/run-folder.js";
import { fileNameOf } from "../../ui/format.js";
import type { GraphEdge, GraphNode } from "../../ui/graph.js";

export type PipelineNode = Manifest["nodes"][number];

export const KINDS: Record<PipelineNode["kind"], { icon: LucideIcon; words: string }> = {
  file: { icon: FileText, words: "Read from files" },
  postgres: { icon: Database, words: "Read from PostgreSQL" },
  http: { icon: Cloud, words: "Read from a web service" },
  text: { icon: FileText, words: "Written in the pipeline" },
  rows: { icon: FileText, words: "Given as rows" },
  from: { icon: Funnel, words: "Filters or reshapes" },
  union: { icon: Layers, words: "Stacks" },
  join: { icon: ArrowRightLeft, words: "Joins" },
  unnest: { icon: Braces, words: "Unpacks the lists in" },
  resolve: { icon: Merge, words: "Merges the duplicates in" },
  match: { icon: ScanSearch, words: "Finds matches between" },
  sql: { icon: Code, words: "Queries" },
};

/** The node behind a box or a table: `customers` for `customers.members`, and for an output of it. */
export function ownerOf(id: string): string {
  return id.split(/[. ]/)[0];
}

function stateOf({ name, role }: PipelineNode, run: Summary): Pick<GraphNode, "tone" | "detail" | "flag"> {
  const about = ({ table }: { table: string }): boolean => ownerOf(table) === name;
  const failed = run.tasks.some((task) => task.kind === role && task.name === name && task.status === "failed");
  if (failed || run.violations.some(about)) return { tone: "bad", detail: "Failed" };
  const figures = run.tables[name];
  if (!figures) return { tone: "plain", detail: "Not reached" };
  const rows = plural(figures.rows, "row");
  const warnings = run.warnings.filter(about).length;
  if (warnings > 0) return { tone: "warn", detail: rows, flag: plural(warnings, "warning") };
  return { tone: role === "source" ? "good" : "info", detail: rows };
}

export function pipelineGraph(run: Summary, manifest: Manifest): { nodes: GraphNode[]; edges: GraphEdge[] } {
  const nodes = manifest.nodes.map(
    (node): GraphNode => ({ id: node.name, title: node.name, icon: KINDS[node.kind].icon, ...stateOf(node, run) }),
  );
  const edges = manifest.nodes.flatMap(({ name, inputs }) =>
    inputs.map((input): GraphEdge => {
      const rows = manifest.tables[input]?.rows;
      return { from: ownerOf(input), to: name, label: rows === undefined ? "" : formatCount(rows) };
    }),
  );
  for (const [position, { from, to, rows }] of run.outputs.entries()) {
    const id = `${from} output ${position}`;
    nodes.push({ id, title: fileNameOf(to), detail: from, icon: FileOutput, tone: "plain" });
    edges.push({ from: ownerOf(from), to: id, label: formatCount(rows) });
  }
  return { nodes, edges };
}
