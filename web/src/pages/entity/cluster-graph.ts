import { FileText } from "lucide-react";
import type { EntityExplanation, Link, StepOverview } from "../../../../src/app/project/results.js";
import { formatShare } from "../../../../src/core/words.js";
import { titleOf } from "../../records/words.js";
import type { GraphEdge, GraphNode } from "../../ui/graph.js";

/** More boxes than this cannot be read. */
const MOST_DRAWN = 40;

type Neighbours = ReadonlyMap<string, readonly GraphEdge[]>;

function labelOfLink({ kind, score }: Link): string {
  return { exact: "Same key", decision: "Decision", fuzzy: formatShare(score) }[kind];
}

/** The record at the middle of the tree: the last one left when leaves are stripped, round after round. */
function centreOf(neighbours: Neighbours): string {
  const degrees = new Map([...neighbours].map(([name, edges]) => [name, edges.length]));
  const stripped = [...degrees].flatMap(([name, degree]) => (degree <= 1 ? [name] : []));
  for (const leaf of stripped) {
    for (const { to } of neighbours.get(leaf) ?? []) {
      degrees.set(to, (degrees.get(to) as number) - 1);
      if (degrees.get(to) === 1) stripped.push(to);
    }
  }
  return stripped[stripped.length - 1];
}

/** The links as a tree that spreads from its centre, which keeps it shallow. */
export function clusterGraph(
  { records, links }: EntityExplanation,
  step: StepOverview,
): { nodes: GraphNode[]; edges: GraphEdge[] } {
  const neighbours = new Map<string, GraphEdge[]>(records.map(({ name }) => [name, []]));
  for (const link of links) {
    const label = labelOfLink(link);
    neighbours.get(link.left)?.push({ from: link.left, to: link.right, label });
    neighbours.get(link.right)?.push({ from: link.right, to: link.left, label });
  }
  const reached = new Set([centreOf(neighbours)]);
  const edges: GraphEdge[] = [];
  for (const name of reached) {
    for (const edge of neighbours.get(name) ?? []) {
      if (reached.has(edge.to) || !neighbours.has(edge.to) || reached.size === MOST_DRAWN) continue;
      reached.add(edge.to);
      edges.push(edge);
    }
  }
  const nodes = records
    .filter(({ name }) => reached.has(name))
    .map(
      ({ name, values }): GraphNode => ({
        id: name,
        title: titleOf(values, step),
        detail: name,
        icon: FileText,
        tone: "info",
      }),
    );
  return { nodes, edges };
}
