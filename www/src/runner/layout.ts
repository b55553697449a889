import dagre from "@dagrejs/dagre";

export interface Sketch {
  direction: "TB" | "LR";
  nodes: { width: number; height: number }[];
  edges: { from: number; to: number; width: number }[];
}

export interface Point {
  x: number;
  y: number;
}

/** Nodes and edges are in the sketch's order. A point is the centre of a node or a label. */
export interface Layout {
  width: number;
  height: number;
  nodes: Point[];
  edges: (Point & { points: Point[] })[];
}

export function layOut({ direction, nodes, edges }: Sketch): Layout {
  const graph = new dagre.graphlib.Graph({ multigraph: true });
  const spacing = { nodesep: 16, edgesep: 10, ranksep: 34, marginx: 20, marginy: 20 };
  graph.setGraph({ rankdir: direction, ...spacing });
  for (const [index, node] of nodes.entries()) graph.setNode(`${index}`, { ...node });
  for (const [index, { from, to, width }] of edges.entries()) {
    graph.setEdge(`${from}`, `${to}`, { width, height: width && 14, labelpos: "c" }, `${index}`);
  }
  dagre.layout(graph);
  const { width = 0, height = 0 } = graph.graph();
  return {
    width,
    height,
    nodes: nodes.map((_, index) => graph.node(`${index}`)),
    edges: edges.map(({ from, to }, index) => graph.edge(`${from}`, `${to}`, `${index}`)),
  };
}
