import "@xyflow/react/dist/base.css";
import "./graph.css";
import { Graph as Layout, layout } from "@dagrejs/dagre";
import { Background, Controls, type Edge, Handle, type Node, type NodeProps, Position, ReactFlow } from "@xyflow/react";
import type { LucideIcon } from "lucide-react";
import { type ReactNode, useMemo } from "react";
import type { Tone } from "./notice.js";

export interface GraphNode {
  readonly id: string;
  readonly title: string;
  readonly detail: string;
  readonly icon: LucideIcon;
  readonly tone: Tone;
}

export interface GraphEdge {
  readonly from: string;
  readonly to: string;
  readonly label: string;
}

interface Props {
  readonly label: string;
  readonly nodes: readonly GraphNode[];
  readonly edges: readonly GraphEdge[];
  readonly selected?: string;
  readonly onSelect: (id: string) => void;
}

type Box = Node<{ node: GraphNode; pressed: boolean; onSelect: Props["onSelect"] }>;

const BOX = { width: 188, height: 50 };
const FRAME = { least: 170, most: 440, margin: 64 };
const FIT = { padding: "20px", maxZoom: 1, minZoom: 0.55 } as const;

function BoxView({ data: { node, pressed, onSelect } }: NodeProps<Box>): ReactNode {
  return (
    <>
      <Handle type="target" position={Position.Left} />
      <button
        type="button"
        className={`graph-node ${node.tone}`}
        title={node.title}
        aria-pressed={pressed}
        onClick={() => onSelect(node.id)}
      >
        <node.icon />
        <span>
          <strong className="clip">{node.title}</strong> <span className="muted small clip">{node.detail}</span>
        </span>
      </button>
      <Handle type="source" position={Position.Right} />
    </>
  );
}

const NODE_TYPES = { box: BoxView };

function arrange(nodes: Props["nodes"], edges: Props["edges"]): { corners: Box["position"][]; height: number } {
  const graph = new Layout().setGraph({ rankdir: "LR", nodesep: 18, ranksep: 112 });
  // Positions stand in for ids, which come from the data and could be any text.
  const places = new Map(nodes.map(({ id }, position) => [id, `n${position}`]));
  for (const place of places.values()) graph.setNode(place, { ...BOX });
  for (const { from, to } of edges) graph.setEdge(places.get(from) as string, places.get(to) as string, {});
  layout(graph);
  const centres = [...places.values()].map((place) => graph.node(place));
  const corners = centres.map(({ x, y }) => ({ x: x - BOX.width / 2, y: y - BOX.height / 2 }));
  return { corners, height: graph.graph().height };
}

/** Boxes and labelled lines, laid out from left to right. Each box is a button. */
export function Graph({ label, nodes, edges, selected, onSelect }: Props): ReactNode {
  const { corners, height } = useMemo(() => arrange(nodes, edges), [nodes, edges]);
  const boxes = nodes.map(
    (node, at): Box => ({
      id: node.id,
      type: "box",
      position: corners[at],
      data: { node, pressed: node.id === selected, onSelect },
      ...BOX,
    }),
  );
  const lines = edges.map(
    (edge, at): Edge => ({
      id: String(at),
      source: edge.from,
      target: edge.to,
      label: edge.label,
      ariaLabel: `${edge.from} to ${edge.to}: ${edge.label}`,
      labelBgPadding: [6, 2],
      labelBgBorderRadius: 8,
    }),
  );
  return (
    <div className="graph" style={{ height: Math.max(FRAME.least, Math.min(FRAME.most, height + FRAME.margin)) }}>
      <ReactFlow
        key={nodes.map(({ id }) => id).join()}
        aria-label={label}
        nodes={boxes}
        edges={lines}
        nodeTypes={NODE_TYPES}
        nodesDraggable={false}
        nodesConnectable={false}
        nodesFocusable={false}
        edgesFocusable={false}
        elementsSelectable={false}
        zoomOnScroll={false}
        zoomOnDoubleClick={false}
        preventScrolling={false}
        panActivationKeyCode={null}
        minZoom={0.15}
        fitView
        fitViewOptions={FIT}
      >
        <Background gap={18} />
        <Controls showInteractive={false} orientation="horizontal" fitViewOptions={{ ...FIT, minZoom: 0.15 }} />
      </ReactFlow>
    </div>
  );
}
