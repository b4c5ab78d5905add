import type { DoNode, FanNode, LoopNode, StepNode } from "../../ir/node.js";
import type { Fields, Value } from "../../values/value.js";
import type { Fan, Path } from "../frames.js";
import type { WorkflowMove } from "../migrate/move.js";
import type { TaskDetail, TaskRow, Time } from "../rows.js";
import { CaseScope } from "../transition/scope.js";
import { Transition } from "../transition/transition.js";
import { positionOfFan } from "./branches.js";
import type { PathCursor, WorkflowRun } from "./cursor.js";
import type { Position } from "./plan.js";

/**
 * All that is particular to one kind of step. Each kind is one file in `steps/`. The layers below
 * that folder find a kind with `kindAt`, so they import none.
 */
export interface StepKind<Node extends StepNode = StepNode> {
  open(cursor: PathCursor<Node>): unknown;
  /** What makes it go on. A worker's or a person's answer comes as a command instead. */
  readonly wake: {
    /** The timer that it gave its task has fallen due. */
    timer?(t: Transition, task: TaskRow): unknown;
    /** A message that it listens for has come. Without this, the message is attached to its task. */
    message?(t: Transition, task: TaskRow, payload: Fields, detail: Partial<TaskDetail>): unknown;
    /** A fact that it follows has changed. It throws if it cannot be worked out, and is then held. */
    facts?(cursor: PathCursor<Node>): unknown;
    /** One of its branches has ended, or more of them may start. */
    branches?(run: WorkflowRun, fan: Fan): void;
    /** Its path has come to the end of its body. */
    roundEnd?(cursor: PathCursor, node: Node): void;
  };
  /** Ends it with no result of its own, and gives the results of its inner steps that stand. */
  cancel(cursor: PathCursor<Node>, why: string, timedOut: boolean): Fields;
  /** What it worked out as it opened. A migration replaces each on which two versions differ. */
  settings(cursor: PathCursor<Node>, scope: CaseScope): Record<string, () => Setting>;
  /** Moves it to another release. The cursor already stands in the new version. */
  migrate(move: WorkflowMove, cursor: PathCursor<Node>, pick: PickSetting): unknown;
}

/** A step that has a task. */
export interface TaskStepKind<Node extends DoNode = DoNode> extends StepKind<Node> {
  /** With a parent it opens that task's follow-up, and the step's timers run on. */
  open(cursor: PathCursor<Node>, parent?: TaskRow): TaskRow;
}

/** A step that has branches. */
export interface FanKind<Node extends FanNode = FanNode> extends StepKind<Node> {
  width(fan: Fan, node: Node): number;
  /** Starts those that can start now. */
  startBranches(run: WorkflowRun, fan: Fan, position: Position<Node>): void;
  /** Whether its join, which its branches would decide, must wait. It then sees to a later check. */
  putsOffJoin?(run: WorkflowRun, fan: Fan, node: Node): boolean;
  /** The step's result, from the branches that count for it. */
  resultOf(fan: Fan, counted: readonly Path[]): Value;
  /** The values of a branch that the steps after this one may read. */
  valuesLeft(run: WorkflowRun, branch: Path, isUndone: boolean): Fields;
  /** Moves its fan and branches to another release, whether it is open or has only kept them. */
  migrateFan(move: WorkflowMove, fan: Fan, old: Position<Node>, position: Position<Node>): void;
}

export type Setting = Time | string | null;

/** Gives a stored setting, or the new version's where that differs from the old one's. */
export type PickSetting = <Stored>(name: string, stored: Stored) => Stored;

export type TaskStep<Kind> = DoNode & { readonly action: { readonly kind: Kind } };
export type FanStep<Kind> = FanNode & { readonly over: { readonly kind: Kind } };

/** A kind that is added to the IR is missing here until it has all its parts. */
export type StepKinds = {
  readonly [Kind in DoNode["action"]["kind"]]: TaskStepKind<TaskStep<Kind>>;
} & { readonly [Kind in FanNode["over"]["kind"]]: FanKind<FanStep<Kind>> } & {
  readonly loop: StepKind<LoopNode>;
};

export function kindAt(cursor: PathCursor<DoNode>): TaskStepKind;
export function kindAt(cursor: PathCursor<StepNode>): StepKind;
export function kindAt({ t, position: { at } }: PathCursor<StepNode>): StepKind {
  return t.stepKinds[kindOf(at)];
}

export function fanKindOf(run: WorkflowRun, fan: Fan): FanKind {
  return run.t.stepKinds[positionOfFan(run, fan).at.over.kind];
}

function kindOf(node: StepNode): keyof StepKinds {
  return node.node === "do" ? node.action.kind : node.node === "fan" ? node.over.kind : node.node;
}

/** The steps that are open on a path: the `repeat`s around it, and then the one that it stands at. */
export function stepsOpenAt(cursor: PathCursor): PathCursor<StepNode>[] {
  const { path, plan, position } = cursor;
  const loops = position.loops.map((name) => ({ ...cursor, position: plan.steps.get(name)! }));
  return path.status === "open" ? [...loops, cursor as PathCursor<StepNode>] : loops;
}
