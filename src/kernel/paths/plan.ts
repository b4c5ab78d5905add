import type { Router, Workflow } from "../../ir/definition.js";
import type { Expression } from "../../ir/expression.js";
import type { Block, LoopNode, Node, StepNode } from "../../ir/node.js";
import { isCall, isStep } from "../../ir/tree.js";
import { ROUTER_CASE } from "../messages/address.js";
import type { LinkedRelease } from "../outcome.js";

/** A node, or one of the points between nodes at which a path can stand. */
export type Instruction =
  | Node
  /** A branch's `when`. */
  | { readonly node: "guard"; readonly condition: Expression }
  /** The end of a round. */
  | { readonly node: "roundEnd"; readonly loop: LoopNode }
  /** The end of a path. */
  | { readonly node: "end" };

export interface Position<At extends Instruction = Instruction> {
  /**
   * A step's is its name. Any other counts on from the step before it, so it changes only when the
   * statements between the two do.
   */
  readonly id: string;
  readonly at: At;
  next: Position;
  /** Where each of its blocks starts: `then`, `else`, `body`, `redo`, `failure`, `reject`, `timer N`, `branch NAME`. */
  readonly blocks: Map<string, Position>;
  /** The `repeat`s around it on its own path, outermost first. */
  readonly loops: readonly string[];
  /** The fans, branches, loops and reminders around it, outermost first. */
  readonly within: readonly string[];
}

/** A workflow's tree, with what follows each node worked out. */
export interface WorkflowPlan {
  readonly workflow: Workflow;
  readonly start: Position;
  readonly positions: ReadonlyMap<string, Position>;
  readonly steps: ReadonlyMap<string, Position<StepNode>>;
  /** The steps that call a flow. */
  readonly calls: ReadonlySet<string>;
  /** The steps that some `by other than` names. */
  readonly watched: readonly string[];
}

const plans = new WeakMap<Workflow | Router, WorkflowPlan>();

export function planOf(release: LinkedRelease, name: string): WorkflowPlan {
  const definition = release.linked.find("workflow", name) ?? release.linked.get("router", name);
  let plan = plans.get(definition);
  if (!plan) {
    plan = makePlan(definition.kind === "router" ? routerWorkflow(definition) : definition);
    plans.set(definition, plan);
  }
  return plan;
}

/** A router runs as a workflow, once for each post. */
function routerWorkflow({ name, owner, body }: Router): Workflow {
  const shape = { parameters: [], outcomes: [], caseType: ROUTER_CASE };
  return { kind: "workflow", name, owner, body, onFailure: "hold", ...shape };
}

type Nesting = Pick<Position, "loops" | "within">;

const AWAIT_UNDOS = { node: "effect", kind: "compensate" } as const;

function makePlan(workflow: Workflow): WorkflowPlan {
  const positions = new Map<string, Position>();
  const steps = new Map<string, Position<StepNode>>();
  const calls = new Set<string>();

  function add(id: string, at: Instruction, nesting: Nesting, next?: Position): Position {
    const position = { id, at, blocks: new Map(), ...nesting } as Position;
    position.next = next ?? position;
    positions.set(id, position);
    if (isStep(at)) steps.set(id, position as Position<StepNode>);
    return position;
  }

  function addBlock(id: string, block: Block, nesting: Nesting, after: Position): Position {
    let [anchor, offset] = [id, 0];
    const ids = block.map((node) => {
      if (!isStep(node)) return `${anchor}+${++offset}`;
      [anchor, offset] = [node.name, 0];
      return anchor;
    });
    return block.reduceRight((next: Position, node, index) => {
      const position = add(ids[index]!, node, nesting, next);
      addInner(position, node);
      return position;
    }, after);
  }

  /** A block that runs as a path of its own. */
  function addPath(id: string, block: Block, within: readonly string[]): Position {
    const nesting = { loops: [], within };
    return addBlock(id, block, nesting, add(`${id}/end`, { node: "end" }, nesting));
  }

  function addInner(position: Position, node: Node): void {
    const { id, blocks, loops, within } = position;
    const inline = (label: string, block: Block) =>
      blocks.set(label, addBlock(`${id}/${label}`, block, { loops, within }, position.next));

    if (node.node === "if") {
      inline("then", node.whenTrue);
      inline("else", node.whenFalse);
    } else if (node.node === "loop") {
      const inside = { loops: [...loops, id], within: [...within, id] };
      const until = add(`${id}/until`, { node: "roundEnd", loop: node }, inside, position.next);
      blocks.set("body", addBlock(`${id}/body`, node.body, inside, until));
      inline("else", node.otherwise);
    } else if (node.node === "do" || node.node === "fan") {
      node.timers.forEach(({ kind, body }, index) => {
        const label = `timer ${index}`;
        if (kind === "after") inline(label, body);
        else blocks.set(label, addPath(`${id}/${label}`, body, [...within, `${id}/reminder`]));
      });
      if (typeof node.onFailure === "object") inline("failure", node.onFailure);
    }

    if (node.node === "do" && node.action.kind === "review" && node.action.onReject) {
      inline("reject", node.action.onReject);
    } else if (node.node === "fan" && node.over.kind === "items") {
      const inside = [...within, id];
      const body = addPath(`${id}/body`, node.over.body, inside);
      // A new branch has nothing to undo, so `compensate` makes it wait for the undos that are due.
      const redo = add(`${id}/redo`, AWAIT_UNDOS, { loops: [], within: inside }, body);
      blocks.set("body", body).set("redo", redo);
    } else if (isCall(node)) {
      calls.add(id);
      blocks.set("body", addPath(`${id}/body`, node.over.body, [...within, id]));
    } else if (node.node === "fan" && node.over.kind === "branches") {
      for (const { name, when, body } of node.over.branches) {
        const label = `branch ${name}`;
        const inside = [...within, id, `${id}/${label}`];
        const first = addPath(`${id}/${label}`, body, inside);
        const nesting = { loops: [], within: inside };
        const guard = when && { node: "guard" as const, condition: when };
        blocks.set(label, guard ? add(`${id}/${label}/when`, guard, nesting, first) : first);
      }
    }
  }

  const start = addPath("", workflow.body, []);
  const watched = [...steps.values()].flatMap(({ at }) =>
    at.node === "do" && at.action.kind === "review" ? at.action.otherThan : [],
  );
  return { workflow, start, positions, steps, calls, watched };
}
