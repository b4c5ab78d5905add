import type { Fields } from "../../values/value.js";
import type { Fan, Path, Undo } from "../frames.js";
import { closeAlertsOf, cursorAt, isCallBody, keysOf, lineageOf } from "../paths/cursor.js";
import type { Position, WorkflowPlan } from "../paths/plan.js";
import type { Id } from "../rows.js";
import { hasEnded } from "../state/indexes.js";
import { reviseTask } from "../tasks/task-row.js";
import { holdsOf, releaseHolds } from "../transition/holds.js";
import type { Transition } from "../transition/transition.js";
import { tell, type Reopening, type WorkflowMove } from "./move.js";
import { carryValues } from "./values.js";

/*
 * A path that is in a call waits for the call's body, so the two are one line of execution, here
 * called a nest. A step that moves into or out of a flow stays on its nest, which is made anew with
 * a path for each call that is around the step in the new version.
 */

type PathIdentity = Omit<Path, "version" | "at" | "status" | "values">;

/** A path, and then the body of each call that is running on it, outermost first. */
export function nestOf(t: Transition, path: Path): Path[] {
  const fan = path.open && t.state.frame("fan", path.open.child);
  const [body] = (fan?.arguments ? t.state.children(fan.id) : []) as Path[];
  return body && !hasEnded(body) ? [path, ...nestOf(t, body)] : [path];
}

/** The calls around a position that are on its own nest, and those further out. */
function callsAround({ calls, steps }: WorkflowPlan, { within }: Position) {
  const isOnNest = (name: string) => calls.has(name) || steps.get(name)?.at.node === "loop";
  const start = within.findLastIndex((name) => !isOnNest(name)) + 1;
  const isCall = (name: string) => calls.has(name);
  return { outer: within.slice(0, start).filter(isCall), own: within.slice(start).filter(isCall) };
}

/** Whether a branch or a reminder that goes on from this position is in the very calls around that. */
export function isInItsCalls(
  { t, newPlan }: WorkflowMove,
  path: Path,
  position: Position,
): boolean {
  const bodies = lineageOf(t, path).filter((it) => isCallBody(t, it));
  const open = bodies.map(({ parent }) => t.state.frame("fan", parent)!.step).reverse();
  return open.join() === callsAround(newPlan, position).outer.join();
}

/**
 * Writes a nest, whose values and loops have their new names, with its innermost path at `position`.
 * Its outermost path keeps its id, and a call that both versions have keeps its start and timers.
 */
export function renest(move: WorkflowMove, nest: readonly Path[], position: Position): Path[] {
  const { t, newPlan } = move;
  const calls = callsAround(newPlan, position).own;
  const [first, last] = [nest[0]!, nest.at(-1)!];
  if (calls.length === 0 && first === last) return [t.put("frames", { ...first, at: position.id })];

  const callers = nest.slice(0, -1);
  const sources = [
    ...calls.map((call) => callers.find(({ at }) => move.rename(at) === call)),
    last,
  ];
  const freed = callers.filter((it) => !sources.includes(it)).map((it) => dropCall(move, it));
  const values: Fields = Object.assign({}, ...nest.map((it) => it.values), ...freed);
  const loops: Path["loops"] = Object.assign({}, ...nest.map((it) => it.loops));
  const readings = sources.map((source) => readingFor(move, nest, source));
  for (const { id } of nest) move.readings.delete(id);
  for (const path of nest.slice(sources.length)) t.drop(path);

  let identity: PathIdentity = first;
  return sources.map((source, depth) => {
    const at = newPlan.positions.get(calls[depth] ?? position.id)!;
    const since = last.open?.since ?? t.now;
    const isOwn = ([name]: [string, unknown]) =>
      calls.filter((call) => name.startsWith(`${call}.`)).length === depth;
    const path = t.put("frames", {
      ...identity,
      at: at.id,
      status: source?.status ?? "open",
      open: source ? source.open : { since, timers: [], child: t.newId() },
      values: Object.fromEntries(Object.entries(values).filter(isOwn)),
      loops: at.loops.length > 0 ? loops : undefined,
      redoId: redoIdOf(nest.slice(0, source ? nest.indexOf(source) + 1 : 1)),
    });
    move.readings.set(path.id, readings[depth]!);
    if (source && source.id !== path.id) handOverStep(t, source, path.id);
    if (source !== last) identity = bodyOf(putCall(t, path), nest[depth + 1]?.id ?? t.newId());
    return path;
  });
}

/** Ends a call that is no longer around the open step. Its arguments may have become `let`s. */
function dropCall(move: WorkflowMove, caller: Path): Fields {
  const { t } = move;
  const { at, open } = caller;
  const fan = t.state.frame("fan", open!.child)!;
  if (open!.timers.some(({ suspended }) => !suspended)) {
    tell(move, "TIMER_REMOVED", at, "a timer of it will never fire");
  }
  releaseHolds(t, fan.id, "its call was removed");
  closeAlertsOf(t, caller);
  t.drop(fan);
  return carryValues(move, fan.arguments!);
}

/** A `repeat` may now be on any path of the nest, so each is given the settings of all. */
function readingFor({ readings }: WorkflowMove, nest: readonly Path[], source?: Path): Reopening {
  const settings = new Map(nest.flatMap(({ id }) => [...readings.get(id)!.settings]));
  const own = source ? readings.get(source.id)! : { timers: [], arguments: new Map() };
  return { ...own, settings };
}

/** What has been rewound must not get its old idempotency keys back by leaving its call. */
function redoIdOf(paths: readonly Path[]): Id | undefined {
  return Math.max(...paths.map(({ redoId }) => redoId ?? 0)) || undefined;
}

function putCall(t: Transition, { id, workflowId, at, open }: Path): Fan {
  return t.put("frames", {
    kind: "fan",
    id: open!.child,
    live: true,
    workflowId,
    parent: id,
    step: at,
    keys: keysOf(cursorAt(t, id)),
    quorum: null,
    limit: null,
    arguments: t.state.frame("fan", open!.child)?.arguments ?? {},
  });
}

function bodyOf({ id: parent, workflowId, keys }: Fan, id: Id): PathIdentity {
  return { kind: "path", role: "branch", id, live: true, workflowId, parent, index: 0, keys };
}

/** Points what names a path, which is its task and its holds, to the one that takes its place. */
function handOverStep(t: Transition, from: Path, id: Id): void {
  const task = from.open && t.state.tables.tasks.get(from.open.child);
  if (task) reviseTask(t, task, { frameId: id });
  for (const held of holdsOf(t, from.open?.child ?? from.id)) {
    const { on } = held.cause;
    if (on === "path") t.put("frames", { ...held, subject: id, cause: { on, id } });
    if (on === "facts") t.put("frames", { ...held, cause: { on, id } });
  }
  if (from.status === "ready") t.agenda.add({ do: "advance", id });
}

/** The path of a nest that is to hold a reminder, a fan or an undo: the innermost around its step. */
export function holderOf(move: WorkflowMove, nest: readonly Path[], child: Path | Fan | Undo): Id {
  if (nest.length === 1) return nest[0]!.id;
  const step = child.kind === "path" ? stepReminded(move.oldPlan, child) : child.step;
  const within = move.newPlan.steps.get(move.rename(step) ?? "")?.within ?? [];
  // What an earlier round left has other keys, and is no part of this round's call.
  const isAround = ({ keys }: Path, depth: number) =>
    depth === 0 ||
    (within.includes(nest[depth - 1]!.at) && keys.every((key, at) => key === child.keys[at]));
  return nest.findLast(isAround)!.id;
}

function stepReminded({ positions }: WorkflowPlan, reminder: Path): string {
  const around = positions.get(reminder.at)!.within.findLast((it) => it.endsWith("/reminder"))!;
  return around.slice(0, around.indexOf("/"));
}
