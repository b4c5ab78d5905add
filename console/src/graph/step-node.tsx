import { Handle, Position, type Node, type NodeProps } from "@xyflow/react";
import {
  Bell,
  Box,
  CircleX,
  Cog,
  CornerDownLeft,
  Flag,
  GitFork,
  Hourglass,
  Layers,
  Mail,
  Maximize2,
  Merge,
  Moon,
  PenLine,
  Play,
  Repeat,
  Send,
  Split,
  SquareFunction,
  Undo2,
  UserCheck,
  Workflow,
  Zap,
  type LucideIcon,
} from "lucide-react";
import type { CSSProperties } from "react";
import type { GraphNode } from "../api/generated";
import { formatNumber } from "../words/format";
import { phrases, wordFor } from "../words/language";
import { states as stateWords, toneOf } from "../words/states";
import { isPill } from "./lay-out";
import type { NodeHeat } from "./step-heat";
import type { StateCount } from "./step-states";

const words = phrases({
  open: [(call: string) => `Open ${call}`, (call: string) => `Mở ${call}`],
});

export type StepNodeType = Node<{
  node: GraphNode;
  states: StateCount[];
  counted: boolean;
  heat: NodeHeat | undefined;
}>;

const ICONS: Readonly<Record<string, LucideIcon>> = {
  start: Play,
  task: Cog,
  wait: Hourglass,
  review: UserCheck,
  send: Send,
  sleep: Moon,
  parallel: GitFork,
  branch: GitFork,
  each: Layers,
  more: Layers,
  join: Merge,
  repeat: Repeat,
  call: SquareFunction,
  return: CornerDownLeft,
  until: Split,
  if: Split,
  undo: Undo2,
  compensate: Undo2,
  set: PenLine,
  alert: Bell,
  complete: Flag,
  handoff: Flag,
  fail: CircleX,
  cancel: CircleX,
  rule: Zap,
  message: Mail,
  publish: Mail,
  workflow: Workflow,
  process: Workflow,
};

export function StepNode({ data: { node, states, counted, heat } }: NodeProps<StepNodeType>) {
  const Icon = ICONS[node.kind] ?? Box;
  const [first] = states;
  const showsNumbers = counted || states.some(({ count }) => count > 1);
  return (
    <div
      className={`step ${isPill(node) ? "pill" : ""} ${node.steps.length === 0 ? "plain" : ""}`}
      data-tone={first && toneOf(first.state)}
      data-heat={heat?.by}
      style={heat && ({ "--level": heat.level } as CSSProperties)}
      title={[node.kind, node.label, node.detail].join("\n")}
    >
      <Handle type="target" position={Position.Top} isConnectable={false} />
      <Icon />
      <div className={node.detail === null && !isPill(node) ? "statement" : "names"}>
        {node.detail === null && !isPill(node) && node.kind !== "more" && <span>{node.kind} </span>}
        <strong>{node.label}</strong>
        {node.detail !== null && !isPill(node) && <span>{node.detail}</span>}
      </div>
      {node.kind === "call" && (
        // Its click goes on to the node, as any other does. It is here for the keyboard.
        <button className="opens" aria-label={words.open(node.label)}>
          <Maximize2 />
        </button>
      )}
      <div className="step-states">
        {heat && <span>{heat.text}</span>}
        {(showsNumbers ? states : isPill(node) ? [] : states.slice(0, 1)).map(
          ({ state, count }) => (
            <span key={state} data-tone={toneOf(state)} title={wordFor(stateWords, state)}>
              {showsNumbers && formatNumber(count)}{" "}
              {(states.length === 1 || !showsNumbers) && wordFor(stateWords, state)}
            </span>
          ),
        )}
      </div>
      <Handle type="source" position={Position.Bottom} isConnectable={false} />
    </div>
  );
}
