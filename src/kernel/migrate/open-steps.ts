import type { Expression } from "../../ir/expression.js";
import type { DoNode, FanNode, LoopNode, Timer } from "../../ir/node.js";
import { msToInstant } from "../../values/instant.js";
import { cursorAt, scopeAt, type Cursor, type StepCursor } from "../flow/cursor.js";
import { armTimers, deadlineOf, timeOf } from "../flow/timers.js";
import type { OpenStep, Path } from "../frames.js";
import type { Time } from "../rows.js";
import { tryOrUndo } from "../scope.js";
import { listenersOf } from "../steps/listen.js";
import { block, tell, type WorkflowMove } from "./move.js";
import { moveOpenTask } from "./tasks.js";

/** What a path's open step and loops would be given if they opened again, at the time they did. */
export interface Reading {
  readonly timers: readonly Timer[];
  readonly armed: OpenStep["timers"];
  /** By a key that is the same in both versions. */
  readonly settings: ReadonlyMap<string, Time | string | null>;
}

export function readStep(cursor: Cursor): Reading {
  const { path, place, plan } = cursor;
  const since = path.open?.since ?? cursor.t.now;
  const scope = scopeAt(cursor).asOf(since);
  const settings = new Map<string, Time | string | null>();
  const read = (key: string, value: Expression | undefined) =>
    settings.set(key, value ? scope.evaluate<number | string | null>(value) : null);
  place.loops.forEach((loop, depth) =>
    read(`rounds ${depth}`, (plan.steps.get(loop)!.at as LoopNode).rounds),
  );
  if (!path.open) return { timers: [], armed: [], settings };

  const node = place.at as DoNode | FanNode;
  if (node.node === "fan") {
    read("limit", node.limit);
    read("quorum", typeof node.join === "object" ? node.join.quorum : undefined);
    if (node.join === "any") settings.set("quorum", 1);
  } else {
    listenersOf(node).forEach(({ thread }, index) => thread && read(`thread ${index}`, thread));
    if (node.action.kind === "sleep")
      settings.set("sleep", timeOf(scope, node.action.until, since));
  }
  return { timers: node.timers, armed: armTimers(scope, node.timers, since), settings };
}

/**
 * Works a step's timers and settings out again from its start. Facts may have changed since then,
 * so a setting is replaced only where the two versions now differ on it.
 */
export function reworkPath(move: WorkflowMove, path: Path, before: Reading | undefined): void {
  const { t } = move;
  const problem = tryOrUndo(t, () => {
    const cursor = cursorAt(t, path.id);
    const after = readStep(cursor);
    const pick = <Setting>(key: string, stored: Setting): Setting =>
      before?.settings.has(key) && before.settings.get(key) === after.settings.get(key)
        ? stored
        : (after.settings.get(key) as Setting);
    const loops = cursor.place.loops.map((loop, depth) => {
      const { round, rounds } = cursor.path.loops![loop]!;
      return [loop, { round, rounds: pick(`rounds ${depth}`, rounds) }] as const;
    });
    const open = path.open && {
      ...path.open,
      timers: rearm(move, cursor as StepCursor, before, after),
    };
    t.put("frames", { ...cursor.path, open, loops: path.loops && Object.fromEntries(loops) });
    if (!open) return;

    const fan = t.state.frame("fan", open.child);
    if (fan)
      t.put("frames", {
        ...fan,
        quorum: pick("quorum", fan.quorum),
        limit: pick("limit", fan.limit),
      });
    else moveOpenTask(move, cursorAt(t, path.id), deadlineOf(after.timers, open.timers), pick);
  });
  if (problem === undefined) return;
  const { at } = t.state.frame("path", path.id)!;
  block(move, "CANNOT_EVALUATE", at, `the new version cannot be worked out for it: ${problem}`);
}

/** Timers are matched by kind and order. One that has fired stays fired. */
function rearm(
  move: WorkflowMove,
  { path, place }: StepCursor,
  before: Reading | undefined,
  after: Reading,
) {
  const { since, timers: stored } = path.open!;
  const oldTimers = (move.oldTimers.get(path.id) ?? []).map(({ kind }) => kind);
  const unmatched = new Set(oldTimers.keys());
  const timers = after.timers.map(({ kind }, index) => {
    const old = [...unmatched].find((at) => oldTimers[at] === kind);
    const fresh = after.armed[index]!;
    const what = `its \`${kind === "every" ? "remind every" : kind}\``;
    if (old === undefined) {
      tell(move, "TIMER_ADDED", place.id, `${what} is armed for ${msToInstant(fresh.due!)}`);
      return fresh;
    }
    unmatched.delete(old);
    const { due, period } = stored[old]!;
    if (due === null || before?.armed[old]!.due === fresh.due) return stored[old]!;
    const firedAt = period === undefined ? since : due - period;
    const next = fresh.period
      ? since + fresh.period * (Math.floor((firedAt - since) / fresh.period) + 1)
      : fresh.due!;
    tell(move, "TIMER_MOVED", place.id, `${what} moves to ${msToInstant(next)}`);
    return { ...fresh, due: next };
  });
  for (const old of unmatched) {
    if (stored[old]!.due !== null)
      tell(move, "TIMER_REMOVED", place.id, "a timer of it will never fire");
  }
  return timers;
}
