import type { Field, Type } from "../values/type.js";
import { findDefinition } from "./catalog.js";
import type { Program, Workflow } from "./definition.js";
import { sameIr } from "./hash.js";
import { isReadable } from "./mismatch.js";
import type { Block, FanNode, FlowArgument, LetNode, Node, StepNode } from "./node.js";
import { namesIn, workflowsOf } from "./references.js";
import { blocksOf, isCall, isStep, keywordOf, nodesOf, withoutBlocks } from "./tree.js";

/** Where an instance stands while a step is open. */
interface Position {
  readonly step: StepNode;
  /** The steps around it, each with the block that it is in. An `if` does not count. */
  readonly within: string;
  readonly behind: Behind | undefined;
}

/** The nodes that have been passed, latest first. */
interface Behind {
  readonly node: Node;
  readonly earlier: Behind | undefined;
}

/**
 * Whether every instance of a process can migrate, wherever it stands, with no renames or supplied
 * results. Where the text alone cannot tell, the answer is no.
 */
export function isAlwaysMigratable(from: Program, to: Program, name: string): boolean {
  const before = findDefinition(from, "process", name);
  if (!before || before.caseType !== findDefinition(to, "process", name)?.caseType) return false;
  const fits = (written: Type, read: Type) =>
    isReadable({ program: from, type: written }, { program: to, type: read });
  return workflowsOf(from, before).every((workflow) => {
    const successor = findDefinition(to, "workflow", workflow.name);
    return successor?.caseType === workflow.caseType && canFollow(workflow, successor, fits);
  });
}

function canFollow(from: Workflow, to: Workflow, fits: (from: Type, to: Type) => boolean): boolean {
  const struct = (fields: readonly Field[]): Type => ({ kind: "struct", fields });
  const outcomesFit = from.outcomes.every(({ name, fields }) => {
    const match = to.outcomes.find((outcome) => outcome.name === name);
    return !match || fits(struct(fields), struct(match.fields));
  });
  if (!outcomesFit || !fits(struct(from.parameters), struct(to.parameters))) return false;

  const results = new Map(resultsIn(to.body).map((node) => [node.name, node]));
  const resultsFit = resultsIn(from.body).every((node) => {
    const match = results.get(node.name);
    if (gainsYields(node, match)) return false;
    return !match || node.node === "loop" || match.node === "loop" || fits(node.type, match.type);
  });
  const parameters = new Map(argumentsIn(to.body).map(({ name, type }) => [name, type]));
  const argumentsFit = argumentsIn(from.body).every(({ name, type }) =>
    fits(type, parameters.get(name) ?? type),
  );
  if (!resultsFit || !argumentsFit) return false;

  const targets = new Map(positionsIn(to.body).map((it) => [it.step.name, it]));
  const readers = new Map(nodesOf(to.body).map((node) => [node, namesIn(withoutBlocks(node))]));
  return positionsIn(from.body).every((source) => {
    const target = targets.get(source.step.name);
    return (
      target?.within === source.within &&
      keywordOf(target.step) === keywordOf(source.step) &&
      !mayLoseKeys(source.step, target.step) &&
      (hasUndo(target.step) || !hasUndo(source.step)) &&
      hasWhatLiesAheadNeeds(source, target, readers)
    );
  });
}

/** Whether an `each` that had no `yield` has one now. */
export function gainsYields(from: Node | undefined, to: Node | undefined): boolean {
  if (from?.node !== "fan" || to?.node !== "fan" || to.over.kind !== "items") return false;
  const yields = ({ type }: FanNode) => type.kind === "list" && type.item.kind !== "never";
  return !yields(from) && yields(to);
}

/** An `each … follow` knows its branches by their keys, so those must stay as they were. */
function mayLoseKeys(from: StepNode, to: StepNode): boolean {
  const [before, after] = [from, to].map((it) => (it.node === "fan" ? it.over : undefined));
  if (before?.kind !== "items" || after?.kind !== "items" || !after.follow) return false;
  return !sameIr(before.key ?? null, after.key);
}

function hasUndo(step: StepNode): boolean {
  return step.node === "do" && step.undo !== undefined;
}

/** A step that is new behind an open one does not run, so nothing ahead may count on it. */
function hasWhatLiesAheadNeeds(
  source: Position,
  target: Position,
  readers: ReadonlyMap<Node, ReadonlySet<string>>,
): boolean {
  const had = passedBy(source);
  const expected = passedBy(target);
  const lacking = [
    ...[...expected.certain].filter((name) => !had.certain.has(name)),
    ...[...expected.possible].filter((name) => !had.possible.has(name)),
  ];
  return lacking.every((name) =>
    [...readers].every(([node, names]) => !names.has(name) || expected.nodes.has(node)),
  );
}

/** A result is certain if its node was passed, and possible if a node around it was. */
function passedBy(position: Position) {
  const passed: Node[] = [];
  for (let it = position.behind; it; it = it.earlier) passed.push(it.node);
  return {
    nodes: new Set(nodesOf(passed)),
    certain: new Set(passed.filter(givesResult).map((node) => node.name)),
    possible: new Set(resultsIn(passed).map((node) => node.name)),
  };
}

function givesResult(node: Node): node is StepNode | LetNode {
  return isStep(node) || node.node === "let";
}

function resultsIn(block: Block): (StepNode | LetNode)[] {
  return nodesOf(block).filter(givesResult);
}

function argumentsIn(block: Block): FlowArgument[] {
  return nodesOf(block).flatMap((node) => (isCall(node) ? node.over.arguments : []));
}

function positionsIn(block: Block, within = "", behind?: Behind): Position[] {
  const positions: Position[] = [];
  for (const node of block) {
    if (isStep(node)) positions.push({ step: node, within, behind });
    for (const inner of blocksOf(node)) {
      const around = isStep(node) ? `${within}/${node.name} ${inner.label}` : within;
      const needed = node.node === "fan" ? neededBy(node, inner.block) : [];
      const start = needed.reduce<Behind | undefined>(
        (earlier, it) => ({ node: it, earlier }),
        behind,
      );
      positions.push(...positionsIn(inner.block, around, start));
    }
    behind = { node, earlier: behind };
  }
  return positions;
}

/** The nodes of the branches that have ended before this one starts. */
function neededBy({ over }: FanNode, body: Block): Node[] {
  if (over.kind !== "branches") return [];
  const needs = new Set(over.branches.find((branch) => branch.body === body)?.needs);
  for (const name of needs) {
    for (const further of over.branches.find((it) => it.name === name)?.needs ?? []) {
      needs.add(further);
    }
  }
  return over.branches.filter((branch) => needs.has(branch.name)).flatMap((branch) => branch.body);
}
