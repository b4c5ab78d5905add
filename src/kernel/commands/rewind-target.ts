import type { Node, StepNode } from "../../ir/node.js";
import { parseStepName, stepNameOf } from "../../ir/step-names.js";
import { isStep, nodesOf } from "../../ir/tree.js";
import { own } from "../../values/fields.js";
import { Refusal } from "../../values/refusal.js";
import { didYouMean } from "../../values/suggest.js";
import { quote } from "../../values/text.js";
import type { Path } from "../frames.js";
import { branchesOf } from "../paths/branches.js";
import { cursorAt, rootOf, type PathCursor, type WorkflowRun } from "../paths/cursor.js";
import type { Position } from "../paths/plan.js";
import { hasEnded } from "../state/indexes.js";

/** A step that a path has reached, and what lies from there on. */
export class RewindTarget {
  /** The workflow's nodes in written order, which on one path is the order in which they run. */
  private readonly nodes: readonly Node[];
  private readonly order: ReadonlyMap<unknown, number>;

  constructor(
    /** Where the path stands now. */
    readonly cursor: PathCursor,
    readonly position: Position<StepNode>,
  ) {
    this.nodes = nodesOf(cursor.plan.workflow.body);
    this.order = new Map(this.nodes.map((node, index) => [node, index]));
  }

  /** Whether this step is the target or is written after it, on the same path or within it. */
  precedes(step: Position<StepNode>): boolean {
    const isWithin = startsWith(step.within, aroundPath(this.position));
    return isWithin && this.order.get(step.at)! >= this.order.get(this.position.at)!;
  }

  /** Whether this run of a step began with the target or after it. Earlier rounds did not. */
  includes(name: string, keys: readonly string[]): boolean {
    const { plan, path } = this.cursor;
    const step = plan.steps.get(name);
    if (!step || !this.precedes(step)) return false;
    const shared = this.position.loops.filter((loop) => step.within.includes(loop));
    const rounds = shared.map((loop) => String(path.loops![loop]!.round));
    return startsWith(keys, [...path.keys, ...rounds]);
  }

  /** What the path may have run since the target opened. */
  get passed(): readonly Node[] {
    const { at } = this.cursor.position;
    const here = at.node === "roundEnd" ? at.loop : (at as Node);
    const hasBegun = at.node === "roundEnd" || this.cursor.path.status === "open";
    const end = this.order.get(here)! + (hasBegun ? nodesOf([here]).length : 0);
    // An earlier round of a `repeat` that opened since then may have passed all of its body.
    const loops = this.cursor.position.loops.filter((it) => !this.position.loops.includes(it));
    const outermost = loops[0] === undefined ? undefined : this.cursor.plan.steps.get(loops[0])!.at;
    const loopEnd = outermost ? this.order.get(outermost)! + nodesOf([outermost]).length : 0;
    return this.nodes.slice(this.order.get(this.position.at), Math.max(end, loopEnd));
  }
}

/** `given` is `step`, `WORKFLOW.step`, or either with the keys of its branch: `slot["k"]`. */
export function findTarget(run: WorkflowRun, given: string): RewindTarget {
  const { name, keys } = parseStep(run, given);
  const position = run.plan.steps.get(name)!;
  const reached = pathsOf(run, rootOf(run)).filter((cursor) => hasReached(cursor, position));
  const [found, other] = reached.filter(({ path }) => {
    const rounds = position.loops.map((loop) => String(path.loops?.[loop]?.round));
    return startsWith([...path.keys, ...rounds], keys);
  });
  if (found && other) {
    const example = stepNameOf(name, found.path.keys);
    const why = `toStep: several branches have reached \`${name}\`; name one, as in ${example}`;
    throw new Refusal("BAD_USER_INPUT", why, ["toStep"]);
  }
  if (found) return new RewindTarget(found, position);

  const around = position.within.findLast((outer) => {
    const step = run.plan.steps.get(outer);
    return step && pathsOf(run, rootOf(run)).some((cursor) => hasReached(cursor, step));
  });
  const why = around
    ? `No open branch or round has reached \`${name}\`; you can rewind to \`${around}\`, which is around it`
    : `The workflow has not reached \`${name}\``;
  throw new Refusal("CONFLICT", why);
}

function parseStep({ workflow, plan }: WorkflowRun, given: string) {
  const { name: written, keys } = parseStepName(given);
  const name = plan.steps.has(written) ? written : written.replace(`${workflow.workflow}.`, "");
  if (!plan.steps.has(name)) {
    const hint = didYouMean(name, [...plan.steps.keys()]);
    const why = `toStep: ${workflow.workflow} has no step ${quote(name)}${hint}`;
    throw new Refusal("BAD_USER_INPUT", why, ["toStep"]);
  }
  return { name, keys };
}

/** A path, and the branches that still run in its open step. */
function pathsOf(run: WorkflowRun, path: Path): PathCursor[] {
  if (hasEnded(path)) return [];
  const fan = path.open && run.t.state.frame("fan", path.open.child);
  const branches = fan ? branchesOf(run, fan) : [];
  return [cursorAt(run.t, path.id), ...branches.flatMap((branch) => pathsOf(run, branch))];
}

function hasReached({ path, position }: PathCursor, step: Position<StepNode>): boolean {
  if (aroundPath(position).join("\n") !== aroundPath(step).join("\n")) return false;
  const isHere = isStep(position.at) && position.id === step.id;
  return isHere || position.loops.includes(step.id) || own(path.values, step.id) !== undefined;
}

/** What is around a position, without the `repeat`s on its own path. */
function aroundPath({ within, loops }: Position): readonly string[] {
  return within.slice(0, within.length - loops.length);
}

function startsWith(list: readonly string[], start: readonly string[]): boolean {
  return start.every((item, index) => list[index] === item);
}
