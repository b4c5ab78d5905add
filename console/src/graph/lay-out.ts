import { Graph as Layout, layout } from "@dagrejs/dagre";
import type { Graph, GraphEdge, GraphNode } from "../api/generated";

interface Point {
  readonly x: number;
  readonly y: number;
}

interface Size {
  readonly width: number;
  readonly height: number;
}

export interface LaidOut extends Size {
  /** Each at its top left corner. */
  readonly nodes: readonly (GraphNode & Point & Size)[];
  readonly edges: readonly (GraphEdge & { readonly path: string; readonly middle: Point })[];
}

const EDGE_LETTER_WIDTH = 7.2;
const CARD_WIDTH = 176;
/** For the button that opens a call. */
const BUTTON_WIDTH = 32;
const PILLS = ["start", "join", "complete", "finish", "message"];

export function isPill({ kind }: GraphNode): boolean {
  return PILLS.includes(kind);
}

/** A name is shown whole if it can be. A sentence wraps. */
function sizeOf(node: GraphNode): Size {
  const letterWidth = node.label === node.label.toUpperCase() ? 10.4 : 8.4;
  const fitted = (least: number, letters: number) =>
    Math.min(280, Math.max(least, 52 + letters * letterWidth));
  if (isPill(node)) return { width: fitted(96, node.label.length * 0.9), height: 32 };
  const isName = node.detail !== null || /^\w+$/.test(node.label);
  const width = isName ? fitted(CARD_WIDTH, node.label.length) : CARD_WIDTH;
  return { width: node.kind === "call" ? width + BUTTON_WIDTH : width, height: 54 };
}

export function layOut({ nodes, edges }: Graph, direction: "TB" | "LR"): LaidOut {
  const graph = new Layout({ multigraph: true });
  graph.setGraph({ rankdir: direction, nodesep: 16, ranksep: 34, edgesep: 14 });
  for (const node of nodes) graph.setNode(node.id, { ...sizeOf(node) });
  edges.forEach(({ from, to, kind, label }, index) => {
    const room = label
      ? { width: label.length * EDGE_LETTER_WIDTH, height: 14, labelpos: "c" }
      : {};
    // The usual way pulls harder, which keeps it straight.
    graph.setEdge(from, to, { ...room, weight: kind === "next" ? 4 : 1 }, String(index));
  });
  layout(graph);

  const { width, height } = graph.graph() as Size;
  return {
    width,
    height,
    nodes: nodes.map((node) => {
      const { x, y, width, height } = graph.node(node.id) as Point & Size;
      return { ...node, width, height, x: x - width / 2, y: y - height / 2 };
    }),
    edges: edges.map((edge, index) => {
      const placed = graph.edge(edge.from, edge.to, String(index)) as Point & { points: Point[] };
      return { ...edge, path: curveThrough(placed.points), middle: { x: placed.x, y: placed.y } };
    }),
  };
}

/** Rounds off each bend. */
function curveThrough(points: readonly Point[]): string {
  const parts = points.map(({ x, y }, index) => {
    const [next, afterNext] = [points[index + 1], points[index + 2]];
    if (index === 0) return `M${x},${y}`;
    if (!next) return "";
    const end = afterNext ? { x: (x + next.x) / 2, y: (y + next.y) / 2 } : next;
    return `Q${x},${y} ${end.x},${end.y}`;
  });
  return parts.join("");
}
