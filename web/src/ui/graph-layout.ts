import { Graph, layout, type Point } from "@dagrejs/dagre";

export const BOX = { width: 164, height: 44 };

const LABEL_HEIGHT = 16;
const LETTER_WIDTH = 6.5;

export interface Route {
  /** SVG path data. */
  readonly path: string;
  readonly label: Point;
}

export interface Arrangement {
  /** The top left corner of each node, and the route of each edge, in the order given. */
  readonly corners: readonly Point[];
  readonly routes: readonly Route[];
  readonly height: number;
}

/** A curve that is level at each point. */
function curveThrough([start, ...rest]: readonly Point[]): string {
  const curves = rest.map((to, at) => {
    const from = rest[at - 1] ?? start;
    const middle = (from.x + to.x) / 2;
    return `C${middle},${from.y} ${middle},${to.y} ${to.x},${to.y}`;
  });
  return `M${start.x},${start.y}${curves.join("")}`;
}

/** Lays a graph out from left to right, so that no line or label lies under a box. */
export function arrange(
  nodes: readonly { readonly id: string }[],
  edges: readonly { readonly from: string; readonly to: string; readonly label: string }[],
): Arrangement {
  const graph = new Graph({ multigraph: true }).setGraph({ rankdir: "LR", nodesep: 10, edgesep: 6, ranksep: 48 });
  // Positions stand in for ids, which come from the data and could be any text.
  const places = new Map(nodes.map(({ id }, position) => [id, `n${position}`]));
  for (const place of places.values()) graph.setNode(place, { ...BOX });
  const lines = edges.map(({ from, to, label }, position) => {
    const line = { v: places.get(from) as string, w: places.get(to) as string, name: `e${position}` };
    graph.setEdge(line, { width: label.length * LETTER_WIDTH, height: LABEL_HEIGHT, labelpos: "c" });
    return line;
  });
  layout(graph);

  const side = (place: string, sign: number): Point => {
    const { x, y } = graph.node(place);
    return { x: x + (sign * BOX.width) / 2, y };
  };
  const routes = lines.map((line): Route => {
    const { points, x, y } = graph.edge(line);
    // Every second point is in a column of boxes, and the line must stay level for that column's whole width.
    const between = (points as Point[])
      .slice(1, -1)
      .flatMap((point, at) =>
        at % 2 === 0 ? [point] : [-1, 1].map((sign) => ({ ...point, x: point.x + (sign * BOX.width) / 2 })),
      );
    return { path: curveThrough([side(line.v, 1), ...between, side(line.w, -1)]), label: { x, y } };
  });
  const corners = [...places.values()]
    .map((place) => side(place, -1))
    .map(({ x, y }) => ({ x, y: y - BOX.height / 2 }));
  return { corners, routes, height: graph.graph().height };
}
