import type { DoNode, FanNode } from "../../ir/node.js";
import { namesIn } from "../../ir/references.js";
import { own } from "../../values/fields.js";
import type { Fields } from "../../values/value.js";
import type { Fan, Path, Undo } from "../frames.js";
import { cursorAt, lookUp, runOf } from "../paths/cursor.js";
import type { Position } from "../paths/plan.js";
import { fanKindOf } from "../paths/step-kind.js";
import { hasEnded } from "../state/indexes.js";
import { moveArguments } from "./arguments.js";
import { holderOf, isInItsCalls, nestOf, renest } from "./calls.js";
import { block, type WorkflowMove } from "./move.js";
import { aheadOf, certainAt } from "./needs.js";
import { blockMoved, matchPath, matchPosition } from "./positions.js";
import { carryValues, fillNeeds } from "./values.js";

/** What the step of a branch knows about it. */
export interface BranchMove {
  /** New names for values, beside the renames that were given. */
  readonly aliases?: Fields;
  /** The names of its values that are read outside it. */
  readonly readLater?: ReadonlySet<string>;
  readonly certainAtEnd?: ReadonlySet<string>;
}

/** Rebinds a path and all that is under it, outermost first so that each sees what is around it. */
export function movePath(move: WorkflowMove, path: Path, branch: BranchMove = {}): void {
  const { t, newPlan } = move;
  const nest = nestOf(t, path);
  const calls = nest.slice(1).map(({ parent }) => parent);
  const children = nest.flatMap(({ id }) => t.state.children(id)) as (Path | Fan | Undo)[];
  const position = hasEnded(path) ? newPlan.start : matchPath(move, nest.at(-1)!);
  if (!position) return;
  if (!hasEnded(path) && !isInItsCalls(move, path, position)) {
    return blockMoved(move, position, "a flow, apart from the step that it runs beside");
  }

  const renamed = nest.map((it) => withNewNames(move, it, branch.aliases));
  const moved = renest(move, renamed, position);
  for (const [depth, it] of moved.entries()) {
    const lacked = valuesLacked(move, it, newPlan.positions.get(it.at)!, depth === 0 ? branch : {});
    t.put("frames", { ...it, values: { ...it.values, ...lacked } });
    if (it !== moved.at(-1)) moveArguments(move, cursorAt(t, it.id));
  }

  for (const old of children.filter(({ id }) => !calls.includes(id))) {
    const child = { ...old, parent: holderOf(move, moved, old) };
    if (child.kind === "path") movePath(move, child);
    else if (child.kind === "fan") moveFan(move, child);
    else moveUndo(move, child);
  }
}

function withNewNames(move: WorkflowMove, path: Path, aliases: Fields | undefined): Path {
  const loops = Object.entries(path.loops ?? {}).map(
    ([loop, at]) => [move.rename(loop) ?? loop, at] as const,
  );
  const values = carryValues(move, path.values, aliases);
  return { ...path, values, loops: path.loops && Object.fromEntries(loops) };
}

function valuesLacked(move: WorkflowMove, path: Path, position: Position, branch: BranchMove) {
  const { t, newPlan } = move;
  const { readLater = [], certainAtEnd } = branch;
  const find = (name: string) => lookUp(t, path, name);
  if (hasEnded(path)) {
    if (path.status !== "succeeded") return {};
    const needed = [...readLater].filter((name) => certainAtEnd?.has(name));
    return fillNeeds(move, needed, () => true, find);
  }
  const certain = certainAt(newPlan, position);
  const { reads, defines } = aheadOf(newPlan, position);
  const isBehind = (name: string) => certain.has(name) || (reads.has(name) && !defines.has(name));
  return fillNeeds(
    move,
    [...reads, ...readLater].filter(isBehind),
    (name) => certain.has(name),
    find,
  );
}

function moveFan(move: WorkflowMove, fan: Fan): void {
  const { t } = move;
  const old = move.oldPlan.steps.get(fan.step) as Position<FanNode>;
  const position = matchPosition(move, old) as Position<FanNode> | undefined;
  if (!position) return;
  const kept = fan.kept && { ...fan.kept, values: carryValues(move, fan.kept.values) };
  const moved = t.put("frames", { ...fan, step: position.id, kept });
  fanKindOf(runOf(t, fan.workflowId), moved).migrateFan(move, moved, old, position);
  t.agenda.add({ do: "join", id: fan.id });
}

export function moveUndo(move: WorkflowMove, undo: Undo): void {
  const { t, newPlan } = move;
  const step = move.rename(undo.step) ?? undo.step;
  const position = newPlan.steps.get(step);
  const call = move.rename(undo.step) && (position?.at as DoNode | undefined)?.undo;
  if (!call)
    return block(
      move,
      "UNDO_LOST",
      step,
      "it can still be undone, and the new version has no undo for it",
    );

  // The new arguments may read what the old ones did not, which the path may still have.
  const path = t.state.frame("path", undo.parent);
  const kept = carryValues(move, undo.values);
  const found = (name: string) =>
    Object.hasOwn(kept, name) ? own(kept, name) : path && lookUp(t, path, name);
  const reads = [...namesIn(call)].filter((name) => name !== step);
  const taken = reads.flatMap((name) =>
    found(name) === undefined ? [] : [[name, found(name)!] as const],
  );
  const certain = certainAt(newPlan, position!);
  const lacked = fillNeeds(move, reads, (name) => certain.has(name), found);
  t.put("frames", { ...undo, step, values: { ...kept, ...Object.fromEntries(taken), ...lacked } });
}
