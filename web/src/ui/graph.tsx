import "@xyflow/react/dist/base.css";
import "./graph.css";
import {
  BaseEdge,
  Controls,
  type Edge,
  type EdgeProps,
  Handle,
  type Node,
  type NodeProps,
  Position,
  ReactFlow,
  useReactFlow,
} from "@xyflow/react";
import { type LucideIcon, TriangleAlert } from "lucide-react";
import { type FocusEvent, type ReactNode, useMemo } from "react";
import { arrange, BOX, type Route } from "./graph-layout.js";
import type { Tone } from "./notice.js";

export interface GraphNode {
  readonly id: string;
  readonly title: string;
  readonly detail: string;
  readonly icon: LucideIcon;
  readonly tone: Tone;
  /** What needs attention. A warning sign then stands in for the icon. */
  readonly flag?: string;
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
type Line = Edge<{ route: Route }>;

const FRAME = { least: 130, most: 480, margin: 44 };
const FIT = { padding: "20px", maxZoom: 1, minZoom: 0.65 } as const;

function BoxView({ id, data: { node, pressed, onSelect } }: NodeProps<Box>): ReactNode {
  const flow = useReactFlow();
  /** The Tab key can reach a box that lies outside the frame. */
  function bringIntoView({ currentTarget: box }: FocusEvent<HTMLElement>): void {
    if (!box.matches(":focus-visible")) return;
    const frame = (box.closest(".graph") as Element).getBoundingClientRect();
    const { left, right, top, bottom } = box.getBoundingClientRect();
    const scrolled = box.closest(".react-flow") as Element;
    const inside = left >= frame.left && right <= frame.right && top >= frame.top && bottom <= frame.bottom;
    if (!inside || scrolled.scrollLeft + scrolled.scrollTop > 0) void flow.fitView({ ...FIT, nodes: [{ id }] });
  }
  return (
    <>
      <Handle type="target" position={Position.Left} />
      <button
        type="button"
        className={`graph-node ${node.tone}`}
        title={node.title}
        onFocus={bringIntoView}
        aria-pressed={pressed}
        onClick={() => onSelect(node.id)}
      >
        {node.flag ? <TriangleAlert role="img" aria-label={node.flag} /> : <node.icon />}
        <span>
          <strong className="clip">{node.title}</strong> <span className="muted small clip">{node.detail}</span>
        </span>
      </button>
      <Handle type="source" position={Position.Right} />
    </>
  );
}

function LineView({ data, label }: EdgeProps<Line>): ReactNode {
  const { path, label: at } = (data as { route: Route }).route;
  return (
    <BaseEdge path={path} label={label} labelX={at.x} labelY={at.y} labelBgPadding={[5, 1]} labelBgBorderRadius={7} />
  );
}

const NODE_TYPES = { box: BoxView };
const EDGE_TYPES = { line: LineView };

/** Boxes and labelled lines, laid out from left to right. Each box is a button. */
export function Graph({ label, nodes, edges, selected, onSelect }: Props): ReactNode {
  const { corners, routes, height } = useMemo(() => arrange(nodes, edges), [nodes, edges]);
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
    (edge, at): Line => ({
      id: String(at),
      source: edge.from,
      target: edge.to,
      label: edge.label,
      ariaLabel: `${edge.from} to ${edge.to}: ${edge.label}`,
      type: "line",
      data: { route: routes[at] },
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
        edgeTypes={EDGE_TYPES}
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
        <Controls
          position="top-right"
          showInteractive={false}
          orientation="horizontal"
          fitViewOptions={{ ...FIT, minZoom: 0.15 }}
        />
      </ReactFlow>
    </div>
  );
}
