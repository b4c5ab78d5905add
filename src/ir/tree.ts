import type { Block, CallNode, DoNode, FanNode, Node, StepNode } from "./node.js";

/** `label` tells a node's blocks apart, in words that stay the same from version to version. */
type Rewrite = (block: Block, label: string) => Block;

export function isStep(node: { readonly node: string }): node is StepNode {
  return node.node === "do" || node.node === "fan" || node.node === "loop";
}

export function isCall(node: { readonly node: string }): node is CallNode {
  return node.node === "fan" && (node as FanNode).over.kind === "call";
}

const FAN_WORDS = { branches: "parallel", items: "each", call: "call" } as const;

/** The keyword that a step is written with. */
export function keywordOf(step: StepNode): string {
  switch (step.node) {
    case "do":
      return step.action.kind === "until" ? "wait until" : step.action.kind;
    case "fan":
      return FAN_WORDS[step.over.kind];
    case "loop":
      return "repeat";
  }
}

/** The blocks directly inside a node. */
export function blocksOf(node: Node): { block: Block; label: string }[] {
  const blocks: { block: Block; label: string }[] = [];
  rewriteBlocks(node, (block, label) => {
    blocks.push({ block, label });
    return block;
  });
  return blocks;
}

/** Every node at any depth, each before those inside it. */
export function nodesOf(block: Block): Node[] {
  return block.flatMap((node) => [node, ...blocksOf(node).flatMap((it) => nodesOf(it.block))]);
}

export function stepsOf(block: Block): StepNode[] {
  return nodesOf(block).filter(isStep);
}

export function withoutBlocks(node: Node): Node {
  return rewriteBlocks(node, () => []);
}

/** A node's own IR: all but the steps nested in it. */
export function withoutNestedSteps(node: Node): Node {
  return rewriteBlocks(node, withoutSteps);
}

export function withoutSteps(block: Block): Block {
  return block.filter((node) => !isStep(node)).map(withoutNestedSteps);
}

function rewriteBlocks(node: Node, rewrite: Rewrite): Node {
  switch (node.node) {
    case "do": {
      const { action } = node;
      if (action.kind !== "review" || !action.onReject) return rewriteGuards(node, rewrite);
      const onReject = rewrite(action.onReject, "on reject");
      return rewriteGuards({ ...node, action: { ...action, onReject } }, rewrite);
    }
    case "fan":
      return rewriteGuards({ ...node, over: rewriteBranches(node.over, rewrite) }, rewrite);
    case "loop":
      return {
        ...node,
        body: rewrite(node.body, "body"),
        otherwise: rewrite(node.otherwise, "else"),
      };
    case "if":
      return {
        ...node,
        whenTrue: rewrite(node.whenTrue, "then"),
        whenFalse: rewrite(node.whenFalse, "else"),
      };
    case "effect":
      return node.kind === "for" ? { ...node, body: rewrite(node.body, "body") } : node;
    case "let":
    case "exit":
      return node;
  }
}

function rewriteBranches(over: FanNode["over"], rewrite: Rewrite): FanNode["over"] {
  if (over.kind !== "branches") return { ...over, body: rewrite(over.body, "body") };
  const branches = over.branches.map((branch) => ({
    ...branch,
    body: rewrite(branch.body, `branch ${branch.name}`),
  }));
  return { ...over, branches };
}

function rewriteGuards(step: DoNode | FanNode, rewrite: Rewrite): Node {
  const timers = step.timers.map((timer, index) => {
    const order = step.timers.slice(0, index).filter((it) => it.kind === timer.kind).length;
    return { ...timer, body: rewrite(timer.body, `${timer.kind} ${order + 1}`) };
  });
  const { onFailure } = step;
  return typeof onFailure === "object"
    ? { ...step, timers, onFailure: rewrite(onFailure, "on failure") }
    : { ...step, timers };
}
