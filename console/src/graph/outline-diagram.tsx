import { Fragment, useState } from "react";
import type { GraphNode, Outline, StepCount } from "../api/generated";
import { phrases } from "../words/language";
import Diagram from "./diagram";
import type { Heat } from "./step-heat";

const words = phrases({ calls: ["Open calls", "Các lệnh gọi đang mở"] });

interface Props {
  readonly outline: Outline;
  /** All those of its release or draft, among which are the flows that it calls. */
  readonly outlines: readonly Outline[];
  readonly counts: readonly StepCount[];
  readonly counted?: boolean;
  readonly heat?: Heat | undefined;
  /** `shown` is the outline that has the node: a flow's, if a call is open. */
  readonly onChoose?: (node: GraphNode, shown: Outline) => void;
}

const WITH_STEPS = ["workflow", "flow", "router"];

/** A definition's graph, in which a call opens to show its flow with the states of that call. */
export default function OutlineDiagram(props: Props) {
  const { outline, outlines, counts, counted, heat, onChoose } = props;
  const [opened, setOpened] = useState({ within: outline.name, calls: [] as string[] });
  const trail = trailOf(outline, outlines, opened.within === outline.name ? opened.calls : []);
  const calls = trail.map(({ call }) => call);
  const shown = trail.at(-1)?.flow ?? outline;
  const show = (path: string[]) => setOpened({ within: outline.name, calls: path });

  const prefix = calls.map((call) => `${call}.`).join("");
  const inCall = <Figure extends { step: string }>(figures: readonly Figure[]) =>
    figures
      .filter(({ step }) => step.startsWith(prefix))
      .map((it) => ({ ...it, step: it.step.slice(prefix.length) }));

  return (
    <Diagram
      name={[outline.name, ...calls].join(".")}
      graph={shown.graph}
      counts={inCall(counts)}
      heat={heat && { ...heat, steps: inCall(heat.steps) }}
      counted={counted}
      direction={WITH_STEPS.includes(shown.kind) ? "TB" : "LR"}
      onChoose={(node) => {
        if (node.kind === "call") show([...calls, node.label]);
        onChoose?.(node, shown);
      }}
    >
      {calls.length > 0 && (
        <nav className="trail" aria-label={words.calls}>
          {[outline.name, ...calls.slice(0, -1)].map((name, depth) => (
            <Fragment key={calls.slice(0, depth).join(".")}>
              <button onClick={() => show(calls.slice(0, depth))}>{name}</button>
              <span aria-hidden>›</span>
            </Fragment>
          ))}
          <strong>{calls.at(-1)}</strong>
        </nav>
      )}
    </Diagram>
  );
}

/** As far as the calls still lead, since the text may have been edited meanwhile. */
function trailOf(outline: Outline, outlines: readonly Outline[], calls: readonly string[]) {
  const trail: { call: string; flow: Outline }[] = [];
  for (const call of calls) {
    const { graph } = trail.at(-1)?.flow ?? outline;
    const node = graph.nodes.find(({ kind, label }) => kind === "call" && label === call);
    const flow = outlines.find(({ kind, name }) => kind === "flow" && name === node?.detail);
    if (!flow) break;
    trail.push({ call, flow });
  }
  return trail;
}
