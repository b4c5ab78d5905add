import "@xyflow/react/dist/base.css";
import "./graph.css";
import {
  Background,
  BaseEdge,
  MarkerType,
  ReactFlow,
  ReactFlowProvider,
  useReactFlow,
  useViewportStore,
  type Edge,
  type EdgeProps,
} from "@xyflow/react";
import { Maximize, Minus, Plus } from "lucide-react";
import { useEffect, useEffectEvent, useMemo, type ReactNode } from "react";
import type { Graph, GraphNode, StepCount } from "../api/generated";
import { phrases } from "../words/language";
import { layOut, type LaidOut } from "./lay-out";
import { heatByNode, type Heat } from "./step-heat";
import { StepNode, type StepNodeType } from "./step-node";
import { statesByNode } from "./step-states";

const words = phrases({
  zoomIn: ["Zoom in", "Phóng to"],
  zoomOut: ["Zoom out", "Thu nhỏ"],
  fit: ["Show it all", "Xem toàn bộ"],
});

interface Props {
  readonly name: string;
  readonly graph: Graph;
  readonly counts: readonly StepCount[];
  /** Shows a number even where it is one. */
  readonly counted?: boolean;
  readonly heat?: Heat | undefined;
  readonly direction?: "TB" | "LR";
  readonly onChoose?: (node: GraphNode) => void;
  /** Shown over its top left corner. */
  readonly children?: ReactNode;
}

type Route = Edge<{ edge: LaidOut["edges"][number] }>;

function RouteEdge({ data, markerEnd }: EdgeProps<Route>) {
  const { path, label, middle, kind } = data!.edge;
  const place = { labelX: middle.x, labelY: middle.y };
  return <BaseEdge path={path} className={kind} markerEnd={markerEnd} label={label} {...place} />;
}

const NODE_TYPES = { default: StepNode };
const EDGE_TYPES = { default: RouteEdge };
const ARROW = { type: MarkerType.ArrowClosed, color: "var(--outline)" };

export default function Diagram(props: Props) {
  const { name, graph, counts, counted = false, direction = "TB", onChoose, children } = props;
  const laidOut = useMemo(() => layOut(graph, direction), [graph, direction]);
  const statesOf = statesByNode(counts);
  const heats = props.heat && heatByNode(props.heat, graph.nodes);
  const nodes = laidOut.nodes.map((node): StepNodeType => ({
    id: node.id,
    position: { x: node.x, y: node.y },
    width: node.width,
    height: node.height,
    data: { node, states: statesOf(node), counted, heat: heats?.get(node.id) },
  }));
  const edges = useMemo(
    () =>
      laidOut.edges.map((edge, index): Route => {
        return {
          id: `e${index}`,
          source: edge.from,
          target: edge.to,
          markerEnd: ARROW,
          data: { edge },
        };
      }),
    [laidOut],
  );
  const urgent = nodes.find(({ data }) => /HELD|WAIT|RUNNING/.test(data.states[0]?.state ?? ""));
  return (
    <div className="diagram" role="group" aria-label={name}>
      <ReactFlowProvider>
        <div className="sheet">
          <ReactFlow
            nodes={nodes}
            edges={edges}
            nodeTypes={NODE_TYPES}
            edgeTypes={EDGE_TYPES}
            minZoom={0.05}
            nodesDraggable={false}
            nodesFocusable={false}
            edgesFocusable={false}
            zoomOnScroll={false}
            preventScrolling={false}
            onNodeClick={(_, { data }) => onChoose?.(data.node)}
          >
            <Background gap={20} />
          </ReactFlow>
          {children}
        </div>
        <Viewfinder name={name} laidOut={laidOut} focus={counted ? undefined : urgent?.id} />
      </ReactFlowProvider>
    </div>
  );
}

const MARGIN = 20;
const LEAST_LEGIBLE_ZOOM = 0.75;

/** Opens on the whole graph if that can be read. Else on its open step, or its start. */
function Viewfinder(props: { name: string; laidOut: LaidOut; focus: string | undefined }) {
  const { name, laidOut, focus } = props;
  const { setViewport, zoomIn, zoomOut } = useReactFlow();
  const [width, height] = [useViewportStore((it) => it.width), useViewportStore((it) => it.height)];

  function show(leastZoom: number): void {
    const fitting = Math.min(
      (width - 2 * MARGIN) / laidOut.width,
      (height - 2 * MARGIN) / laidOut.height,
    );
    // On a wall the page's letters are larger, and so are the graph's.
    const scale = Number.parseFloat(getComputedStyle(document.documentElement).fontSize) / 16;
    const zoom = Math.min(1.1 * scale, Math.max(leastZoom * scale, fitting));
    const centre = laidOut.nodes.find(({ id }) => id === focus) ?? laidOut.nodes[0];
    if (!centre || width === 0) return;
    const offset = (room: number, size: number, middle: number) =>
      size * zoom <= room - MARGIN
        ? (room - size * zoom) / 2
        : Math.min(MARGIN, Math.max(room - size * zoom - MARGIN, room / 2 - middle * zoom));
    void setViewport({
      zoom,
      x: offset(width, laidOut.width, centre.x + centre.width / 2),
      y: offset(height, laidOut.height, centre.y + centre.height / 2),
    });
  }
  const open = useEffectEvent(() => show(LEAST_LEGIBLE_ZOOM));
  useEffect(() => open(), [name, focus, width, height, laidOut.nodes.length]);

  return (
    <div className="zoom">
      <button className="icon" aria-label={words.zoomIn} onClick={() => void zoomIn()}>
        <Plus />
      </button>
      <button className="icon" aria-label={words.zoomOut} onClick={() => void zoomOut()}>
        <Minus />
      </button>
      <button className="icon" aria-label={words.fit} onClick={() => show(0.05)}>
        <Maximize />
      </button>
    </div>
  );
}
