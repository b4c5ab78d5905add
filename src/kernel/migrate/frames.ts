import type { DoNode, FanNode } from "../../ir/node.js";
import { namesIn } from "../../ir/references.js";
import { own } from "../../values/fields.js";
import type { Fields } from "../../values/value.js";
import type { Fan, Path, Undo } from "../frames.js";
import { lookUp, runOf } from "../paths/cursor.js";
import type { Position } from "../paths/plan.js";
import { fanKindOf } from "../paths/step-kind.js";
import { hasEnded } from "../state/indexes.js";
import { block, type WorkflowMove } from "./move.js";
import { aheadOf, certainAt } from "./needs.js";
import { matchPath, matchPosition } from "./positions.js";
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
  const children = t.state.children(path.id);
  const position = hasEnded(path) ? newPlan.start : matchPath(move, path);
  if (!position) return;

  const loops = Object.entries(path.loops ?? {}).map(
    ([loop, at]) => [move.rename(loop) ?? loop, at] as const,
  );
  const moved = t.put("frames", {
    ...path,
    at: position.id,
    values: carryValues(move, path.values, branch.aliases),
    loops: path.loops && Object.fromEntries(loops),
  });
  const values = { ...moved.values, ...valuesLacked(move, moved, position, branch) };
  t.put("frames", { ...moved, values });

  for (const child of children) {
    if (child.kind === "path") movePath(move, child);
    else if (child.kind === "fan") moveFan(move, child);
    else if (child.kind === "undo") moveUndo(move, child);
  }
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
