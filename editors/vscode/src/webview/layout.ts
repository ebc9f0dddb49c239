import { Graph, layout } from "@dagrejs/dagre";
import type { LineageNode, LineageResult } from "../protocol";

export interface Point {
  x: number;
  y: number;
}

/** A node, placed by its centre. */
export interface Box extends Point {
  node: LineageNode;
  width: number;
  height: number;
}

export interface Link {
  from: Box;
  to: Box;
  /** The bends that lead it around other nodes. */
  via: Point[];
}

export interface Picture {
  width: number;
  height: number;
  boxes: Box[];
  links: Link[];
}

/** Routing an edge past other nodes is most of the layout's time. Past this many edges, it is done only where needed. */
const routedEdges = 150;

/** Lays the graph out from left to right. */
export function arrange({ nodes, edges }: LineageResult, widthOf: (node: LineageNode) => number): Picture {
  const graph = new Graph().setGraph({ rankdir: "LR", nodesep: 12, edgesep: 6, ranksep: 64, marginx: 40, marginy: 16 });
  const boxes = new Map(nodes.map((node): [string, Box] => [node.id, { node, x: 0, y: 0, width: widthOf(node), height: 40 }]));
  for (const [id, box] of boxes) graph.setNode(id, box);

  const implied = edges.length > routedEdges ? shortcuts(edges) : new Set();
  const routes = edges.flatMap((edge) => {
    const [from, to] = [boxes.get(edge.from), boxes.get(edge.to)];
    if (!from || !to) return [];
    const route: { points?: Point[] } = {};
    if (!implied.has(edge)) graph.setEdge(edge.from, edge.to, route);
    return [{ from, to, route }];
  });
  layout(graph);

  const { width = 0, height = 0 } = graph.graph() as { width?: number; height?: number };
  const links = routes.map(({ from, to, route }) => ({ from, to, via: route.points?.slice(2, -2) ?? [] }));
  return { width, height, boxes: [...boxes.values()], links };
}

type Edge = LineageResult["edges"][number];

/** The edges whose ends a longer path joins too: the order of nodes is the same without them. */
function shortcuts(edges: Edge[]): Set<Edge> {
  const leaving = new Map<string, Edge[]>();
  for (const edge of edges) leaving.set(edge.from, [...(leaving.get(edge.from) ?? []), edge]);
  const children = (id: string): string[] => (leaving.get(id) ?? []).map(({ to }) => to);
  return new Set(
    [...leaving.values()].flatMap((own) => {
      const further = new Set(own.flatMap(({ to }) => children(to)));
      for (const id of further) for (const child of children(id)) further.add(child);
      return own.filter(({ to }) => further.has(to));
    }),
  );
}
