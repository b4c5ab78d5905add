import type { Flow, Router, Workflow } from "../definition.js";
import { describeExpression as text } from "../describe-expression.js";
import type { Block, Branch, CallNode, DoNode, FanNode, LoopNode, Node } from "../node.js";
import { isCall, keywordOf, stepsOf } from "../tree.js";
import { describeAction, describeMoment, describeStatement } from "./labels.js";
import { from, type LooseEnd, type Sketch } from "./sketch.js";

type Ends = readonly LooseEnd[];

export interface GraphDetail {
  /** A `parallel` with more branches than this has the rest folded into one node. */
  readonly widest?: number;
  /** The calls whose steps are drawn. Any other is one node, unless one of these is within it. */
  readonly open?: readonly string[];
}

interface Drawing extends Required<GraphDetail> {
  readonly sketch: Sketch;
  /** Collects the ends that leave the innermost branch early, by `yield`. */
  readonly yields: LooseEnd[];
  /** Collects the ends that leave the innermost call. */
  readonly returns: LooseEnd[];
}

export function drawBody(
  sketch: Sketch,
  definition: Workflow | Flow | Router,
  { widest = Infinity, open = [] }: GraphDetail,
): void {
  const owner = "owner" in definition ? definition.owner : undefined;
  const start = sketch.add("start", definition.name, owner);
  drawBlock({ sketch, widest, open, yields: [], returns: [] }, definition.body, from(start));
}

/** Each of these takes the ends that arrive, and gives those that go on. */
function drawBlock(drawing: Drawing, block: Block, arriving: Ends): Ends {
  return block.reduce((ends, node) => drawNode(drawing, node, ends), arriving);
}

function drawNode(drawing: Drawing, node: Node, ends: Ends): Ends {
  const { sketch } = drawing;
  switch (node.node) {
    case "let":
      return ends;
    case "do":
      return drawStep(drawing, node, ends);
    case "fan":
      return isCall(node) ? drawCall(drawing, node, ends) : drawFan(drawing, node, ends);
    case "loop":
      return drawLoop(drawing, node, ends);
    case "if": {
      const id = sketch.link(ends, sketch.add("if", text(node.condition)));
      return [
        ...drawBlock(drawing, node.whenTrue, from(id, "then")),
        ...drawBlock(drawing, node.whenFalse, from(id, "else")),
      ];
    }
    case "effect": {
      const id = sketch.link(ends, sketch.add(node.kind, ...describeStatement(node)));
      return node.kind === "for" ? drawBlock(drawing, node.body, from(id)) : from(id);
    }
    case "exit":
      if (node.kind === "yield") drawing.yields.push(...ends);
      else if (node.kind !== "complete") {
        const id = sketch.link(ends, sketch.add(node.kind, ...describeStatement(node)));
        if (node.kind === "return") drawing.returns.push(...from(id));
      } else {
        const { outcome } = node;
        sketch.link(ends, sketch.share("complete", outcome, undefined, [`outcome ${outcome}`]));
      }
      return [];
  }
}

function drawStep(drawing: Drawing, step: DoNode, ends: Ends): Ends {
  const { sketch } = drawing;
  const { name, action, undo } = step;
  const kind = action.kind === "until" ? "wait" : action.kind;
  const id = sketch.link(ends, sketch.add(kind, name, describeAction(action), [name]));
  if (undo) {
    sketch.link(from(id, "undo", "aside"), sketch.add("undo", name, undo.skill, [`${name}.undo`]));
  }
  const rejected =
    action.kind === "review" && action.onReject
      ? drawBlock(drawing, action.onReject, from(id, "on reject", "aside"))
      : [];
  return [...from(id), ...rejected, ...drawGuards(drawing, step, id)];
}

function drawGuards(drawing: Drawing, { timers, onFailure }: DoNode | FanNode, id: string): Ends {
  const timedOut = timers.flatMap(({ kind, at, body }) => {
    const label = `${kind === "every" ? "remind every" : kind} ${describeMoment(at)}`;
    if (kind === "due")
      drawing.sketch.link(from(id, label, "aside"), drawing.sketch.add("alert", "overdue"));
    const ends = drawBlock(drawing, body, from(id, label, "aside"));
    // A reminder runs beside its step, and leads nowhere.
    return kind === "after" ? ends : [];
  });
  if (typeof onFailure !== "object") return timedOut;
  return [...timedOut, ...drawBlock(drawing, onFailure, from(id, "on failure", "aside"))];
}

/** A call that is closed stands for all its steps, so it shows their states. */
function drawCall(outer: Drawing, call: CallNode, ends: Ends): Ends {
  const { sketch, open } = outer;
  const { name, over } = call;
  const isOpen = open.some((it) => it === name || it.startsWith(`${name}.`));
  const steps = isOpen ? [name] : [name, ...countedIn(over.body)];
  const id = sketch.link(ends, sketch.add("call", name, over.flow, steps));
  const inner: Drawing = { ...outer, returns: [] };
  if (isOpen) drawBlock(inner, over.body, from(id));
  return [...(isOpen ? inner.returns : from(id)), ...drawGuards(outer, call, id)];
}

function countedIn(block: Block): string[] {
  return stepsOf(block).flatMap((step) =>
    "undo" in step ? [step.name, `${step.name}.undo`] : step.name,
  );
}

function drawFan(outer: Drawing, fan: FanNode, ends: Ends): Ends {
  const { sketch } = outer;
  const { over, join } = fan;
  const detail =
    over.kind === "items"
      ? `${over.item} in ${text(over.list)}${over.follow ? " follow" : ""}`
      : undefined;
  const id = sketch.link(ends, sketch.add(keywordOf(fan), fan.name, detail));
  const inner: Drawing = { ...outer, yields: over.kind === "items" ? [] : outer.yields };
  const finished =
    over.kind === "branches"
      ? drawBranches(inner, over.branches, id)
      : [...drawBlock(inner, over.body, from(id)), ...inner.yields];
  const policy = typeof join === "string" ? join : `quorum ${text(join.quorum)}`;
  const joined = sketch.add("join", fan.keep ? `${policy} keep` : policy);
  sketch.link(finished.length > 0 ? finished : from(id), joined);
  return [...from(joined), ...drawGuards(outer, fan, id)];
}

function drawBranches(drawing: Drawing, branches: readonly Branch[], fanId: string): Ends {
  const { sketch, widest } = drawing;
  const [shown, folded] = [branches.slice(0, widest), branches.slice(widest)];
  const starts = shown.map(({ name, when }) =>
    sketch.add("branch", name, when && `when ${text(when)}`),
  );
  const endsOf = new Map(
    shown.map(({ name, body }, index) => [name, drawBlock(drawing, body, from(starts[index]!))]),
  );
  shown.forEach(({ needs }, index) => {
    const needed = needs.flatMap((name) => endsOf.get(name) ?? []);
    sketch.link(needed.length > 0 ? needed : from(fanId), starts[index]!);
  });
  const ends = [...endsOf.values()].flat();
  if (folded.length === 0) return ends;
  const steps = folded.flatMap(({ body }) => stepsOf(body).map(({ name }) => name));
  const more = sketch.add("more", `+${folded.length}`, undefined, steps);
  return [...ends, ...from(sketch.link(from(fanId), more))];
}

function drawLoop(drawing: Drawing, loop: LoopNode, ends: Ends): Ends {
  const { sketch } = drawing;
  const id = sketch.link(ends, sketch.add("repeat", loop.name, `up to ${text(loop.rounds)}`));
  const finished = drawBlock(drawing, loop.body, from(id));
  if (finished.length === 0) return [];
  const until = sketch.link(finished, sketch.add("until", text(loop.until)));
  sketch.link(from(until, undefined, "again"), id);
  return [...from(until), ...drawBlock(drawing, loop.otherwise, from(until, "else", "aside"))];
}
