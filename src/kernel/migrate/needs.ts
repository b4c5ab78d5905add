import type { Block, Branch, FanNode, Node } from "../../ir/node.js";
import { namesIn } from "../../ir/references.js";
import { blocksOf, nodesOf, withoutBlocks } from "../../ir/tree.js";
import type { Position, WorkflowPlan } from "../paths/plan.js";

/** The names that have a value, in a way that the compiler counts on. Null where no path goes on. */
type Certain = ReadonlySet<string> | null;

interface Analysis {
  /** By node; and by block, for its end. */
  readonly certain: Map<object, Certain>;
  readonly ahead: Map<Position, Ahead>;
}

export interface Ahead {
  /** The names that may yet be read, as they are now. */
  readonly reads: ReadonlySet<string>;
  readonly defines: ReadonlySet<string>;
}

const analyses = new WeakMap<WorkflowPlan, Analysis>();

function analysisOf(plan: WorkflowPlan): Analysis {
  let analysis = analyses.get(plan);
  if (!analysis) {
    analyses.set(plan, (analysis = { certain: new Map(), ahead: new Map() }));
    const parameters = plan.workflow.parameters.map(({ name }) => name);
    follow(analysis.certain, plan.workflow.body, new Set(parameters));
  }
  return analysis;
}

/** The names that a path is sure to have on reaching a position, or the end of a branch. */
export function certainAt(plan: WorkflowPlan, where: Position | Branch): ReadonlySet<string> {
  const { certain } = analysisOf(plan);
  if (!("at" in where)) return certain.get(where) ?? new Set();
  const { at } = where;
  if (at.node === "guard") return new Set();
  return certain.get(at.node === "roundEnd" ? at.loop.until : at) ?? new Set();
}

function meet(sets: readonly Certain[]): Certain {
  const [first, ...rest] = sets.filter((set) => set !== null);
  return first ? new Set([...first].filter((name) => rest.every((set) => set.has(name)))) : null;
}

function join(...sets: readonly (Iterable<string> | null)[]): Set<string> {
  return new Set(sets.flatMap((set) => [...(set ?? [])]));
}

function follow(record: Analysis["certain"], block: Block, start: Certain): Certain {
  let certain = start;
  for (const node of block) {
    if (!certain) break;
    record.set(node, certain);
    certain = after(record, node, certain);
  }
  return certain;
}

function after(record: Analysis["certain"], node: Node, before: ReadonlySet<string>): Certain {
  switch (node.node) {
    case "exit":
      return null;
    case "effect":
      return before;
    case "let":
      return join(before, [node.name]);
    case "if":
      return meet([node.whenTrue, node.whenFalse].map((block) => follow(record, block, before)));
    case "loop": {
      const round = follow(record, node.body, before);
      record.set(node.until, round);
      const ends = meet([round, follow(record, node.otherwise, round)]);
      return ends && join(ends, [node.name]);
    }
    case "do":
    case "fan": {
      const succeeded = join(
        before,
        [node.name],
        node.node === "fan" ? joined(record, node, before) : null,
      );
      const others = blocksOf(node).flatMap(({ block, label }) => {
        if (label === "body" || label.startsWith("branch ")) return [];
        const end = follow(record, block, before);
        return /^(remind|every) /.test(label) ? [] : [end];
      });
      return meet([succeeded, ...others]);
    }
  }
}

/** What a fan's branches leave for certain. */
function joined(
  record: Analysis["certain"],
  { over, join: policy }: FanNode,
  before: ReadonlySet<string>,
): Certain {
  if (over.kind !== "branches") {
    const given = over.kind === "items" ? [over.item] : over.arguments.map(({ name }) => name);
    follow(record, over.body, join(before, given));
    return null;
  }
  const leaves = (branch: Branch): Certain => {
    if (!record.has(branch)) {
      const needed = over.branches.filter(({ name }) => branch.needs.includes(name));
      record.set(branch, follow(record, branch.body, join(before, ...needed.map(leaves))));
    }
    return branch.when ? null : record.get(branch)!;
  };
  const left = over.branches.map(leaves);
  return policy === "all" ? join(...left) : null;
}

/** What lies ahead of a position on its own path. */
export function aheadOf(plan: WorkflowPlan, from: Position): Ahead {
  const { ahead } = analysisOf(plan);
  let known = ahead.get(from);
  if (!known) ahead.set(from, (known = lookAhead(plan, from)));
  return known;
}

function lookAhead(plan: WorkflowPlan, from: Position): Ahead {
  const [reads, defines] = [new Set<string>(), new Set<string>()];
  const reached = new Set([from]);
  for (const { at, next, blocks } of reached) {
    const own =
      at.node === "roundEnd"
        ? at.loop.until
        : at.node === "guard" || at.node === "end"
          ? at
          : withoutBlocks(at);
    for (const name of namesIn(own)) reads.add(name);
    if ("name" in at) defines.add(at.name);
    if (at.node === "roundEnd") {
      // The next round reads only what it has made itself, and what came before the loop.
      const inner = new Set(
        nodesOf(at.loop.body).flatMap((node) => ("name" in node ? [node.name] : [])),
      );
      for (const name of namesIn(at.loop.body)) if (!inner.has(name)) reads.add(name);
      reached.add(plan.steps.get(at.loop.name)!.blocks.get("else")!);
    }
    if (at.node !== "exit") reached.add(next);
    for (const position of blocks.values()) reached.add(position);
  }
  return { reads, defines };
}

/** The names that are read once a branch of a `parallel` has ended: beside it, or after its join. */
export function readAfter(
  plan: WorkflowPlan,
  fan: Position<FanNode>,
  branch: string,
  isKept: boolean,
): Set<string> {
  const starts = [...fan.blocks].filter(([label]) => label !== `branch ${branch}`);
  const beside = starts.filter(([label]) => !isKept || label.startsWith("branch "));
  const positions = [...(isKept ? [] : [fan.next]), ...beside.map(([, position]) => position)];
  return join(...positions.map((position) => aheadOf(plan, position).reads));
}
