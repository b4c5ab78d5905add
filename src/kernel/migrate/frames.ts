import { gainsYields } from "../../ir/migratable.js";
import type { DoNode, FanNode } from "../../ir/node.js";
import { namesIn } from "../../ir/references.js";
import { own } from "../../values/fields.js";
import type { Fields } from "../../values/value.js";
import { cursorAt, lookUp } from "../flow/cursor.js";
import { resultsOf } from "../flow/fan.js";
import type { Place } from "../flow/plan.js";
import { hasEnded, type Fan, type Frame, type Path, type Undo } from "../frames.js";
import { block, type WorkflowMove } from "./move.js";
import { aheadOf, certainAt, readAfter } from "./needs.js";
import { matchPath, matchPlace } from "./places.js";
import { carryValue, carryValues, fillNeeds } from "./values.js";

/** The `parallel` or `each` that a branch belongs to, in both versions. */
interface Around {
  readonly old: Place<FanNode>;
  readonly new: Place<FanNode>;
}

/** Rebinds a path and all that is under it, outermost first so that each sees what is around it. */
export function movePath(move: WorkflowMove, path: Path, around?: Around): void {
  const { t, newPlan } = move;
  const children = t.state.children(path.id);
  const name = path.name && move.rename(path.name);
  const { over } = around?.new.at ?? {};
  const index =
    over?.kind === "branches" ? over.branches.findIndex((it) => it.name === name) : path.index;
  const place = hasEnded(path) ? newPlan.start : matchPath(move, path);
  if (!place) return;

  const loops = Object.entries(path.loops ?? {}).map(
    ([loop, at]) => [move.rename(loop) ?? loop, at] as const,
  );
  const moved = t.put("frames", {
    ...path,
    name,
    index,
    at: place.id,
    values: carryValues(move, path.values, itemAlias(around)),
    loops: path.loops && Object.fromEntries(loops),
    ended: path.ended && { ...path.ended, yielded: carryYield(move, path, around!) },
  });
  if (index === -1) return dropBranch(move, moved, children);
  const values = { ...moved.values, ...valuesLacked(move, moved, place, around?.new) };
  t.put("frames", { ...moved, values });

  for (const child of children) {
    if (child.kind === "path") movePath(move, child);
    else if (child.kind === "fan") moveFan(move, child);
    else if (child.kind === "undo") moveUndo(move, child);
  }
}

/** A branch that has ended, and that the new version lacks, no longer counts. What it did stands. */
function dropBranch(move: WorkflowMove, branch: Path, children: readonly Frame[]): void {
  const { t } = move;
  const fan = t.state.frame("fan", branch.parent)!;
  if (branch.status === "succeeded" && !fan.kept) {
    const around = cursorAt(t, fan.parent);
    const values = { ...resultsOf(around, branch), ...around.path.values };
    t.put("frames", { ...around.path, values });
  }
  for (const child of children) {
    if (child.kind === "undo") moveUndo(move, { ...child, parent: fan.parent });
  }
  t.drop(branch);
}

/** An `each` is matched by its own name, so its item may be called anything. */
function itemAlias(around: Around | undefined): Fields {
  const [old, renamed] = [around?.old.at.over, around?.new.at.over];
  return old?.kind === "items" && renamed?.kind === "items" ? { [old.item]: renamed.item } : {};
}

function carryYield(move: WorkflowMove, { ended }: Path, around: Around) {
  const [written, read] = [around.old.at.type, around.new.at.type];
  if (ended?.yielded === undefined || written.kind !== "list" || read.kind !== "list")
    return undefined;
  if (read.item.kind === "never") return undefined;
  return carryValue(
    { ...move, command: { ...move.command, results: [] } },
    around.new.id,
    ended.yielded,
    [written.item],
    [read.item],
  );
}

function valuesLacked(move: WorkflowMove, path: Path, place: Place, fan?: Place<FanNode>): Fields {
  const { t, newPlan } = move;
  const { over } = fan?.at ?? {};
  const branch = over?.kind === "branches" ? over.branches[path.index!] : undefined;
  const isKept = t.state.frame("fan", path.parent)?.kept !== undefined;
  const later = branch ? readAfter(newPlan, fan!, branch.name, isKept) : [];
  const find = (name: string) => lookUp(t, path, name);
  if (hasEnded(path)) {
    if (!branch || path.status !== "succeeded") return {};
    const certain = certainAt(newPlan, branch);
    const needed = [...later].filter((name) => certain.has(name));
    return fillNeeds(move, needed, () => true, find);
  }
  const certain = certainAt(newPlan, place);
  const { reads, defines } = aheadOf(newPlan, place);
  const isBehind = (name: string) => certain.has(name) || (reads.has(name) && !defines.has(name));
  return fillNeeds(move, [...reads, ...later].filter(isBehind), (name) => certain.has(name), find);
}

function moveFan(move: WorkflowMove, fan: Fan): void {
  const { t } = move;
  const old = move.oldPlan.steps.get(fan.step) as Place<FanNode>;
  const place = matchPlace(move, old) as Place<FanNode> | undefined;
  if (!place) return;
  const hasFinishedAny = t.state.indexes.tallies.get(fan.id)?.succeeded;
  if (
    hasFinishedAny &&
    !fan.kept &&
    gainsYields(old.at, place.at) &&
    aheadOf(move.newPlan, place.next).reads.has(place.id)
  ) {
    const why =
      "some of its branches ended before it had a `yield`; let it end, then supply its result";
    block(move, "RESULT_MISSING", place.id, why);
  }
  const [written, read] = [old.at.over, place.at.over];
  const carryItem = (item: NonNullable<Fan["items"]>["values"][number]) =>
    written.kind === "items" && read.kind === "items"
      ? carryValue(move, read.item, item, [written.itemType], [read.itemType])
      : item;
  t.put("frames", {
    ...fan,
    step: place.id,
    items: fan.items && { ...fan.items, values: fan.items.values.map(carryItem) },
    kept: fan.kept && { ...fan.kept, values: carryValues(move, fan.kept.values) },
  });
  for (const branch of t.state.children(fan.id))
    movePath(move, branch as Path, { old, new: place });
  t.agenda.add({ do: "join", id: fan.id });
}

export function moveUndo(move: WorkflowMove, undo: Undo): void {
  const { t, newPlan } = move;
  const step = move.rename(undo.step) ?? undo.step;
  const place = newPlan.steps.get(step);
  const call = move.rename(undo.step) && (place?.at as DoNode | undefined)?.undo;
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
  const certain = certainAt(newPlan, place!);
  const lacked = fillNeeds(move, reads, (name) => certain.has(name), found);
  t.put("frames", { ...undo, step, values: { ...kept, ...Object.fromEntries(taken), ...lacked } });
}
