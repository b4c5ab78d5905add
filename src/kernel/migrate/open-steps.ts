import { isDeepStrictEqual } from "node:util";
import type { Expression } from "../../ir/expression.js";
import type { DoNode, FanNode, LoopNode, Timer } from "../../ir/node.js";
import { EvaluationError } from "../../rules/evaluation-error.js";
import { msToInstant } from "../../values/instant.js";
import { cursorAt, scopeAt, type Cursor } from "../flow/cursor.js";
import { armTimers, deadlineOf, timeOf } from "../flow/timers.js";
import type { OpenStep, Path } from "../frames.js";
import type { Time } from "../rows.js";
import { tryOrUndo } from "../scope.js";
import { listenersOf } from "../steps/listen.js";
import { block, tell, type WorkflowMove } from "./move.js";
import { moveOpenTask } from "./tasks.js";

type Armed = OpenStep["timers"][number];
type Setting = Time | string | null;
/** A fact that had a value when the step opened may have none now. */
type Reckoned<Value> = Value | EvaluationError;

/** What a path's open step and loops would be given if they opened again, at the time they did. */
export interface Reading {
  readonly timers: readonly Timer[];
  readonly armed: readonly Reckoned<Armed>[];
  /** By a key that is the same in both versions. */
  readonly settings: ReadonlyMap<string, Reckoned<Setting>>;
}

export function readStep(cursor: Cursor): Reading {
  const { t, path, place, plan } = cursor;
  const since = path.open?.since ?? t.now;
  const scope = scopeAt(cursor).asOf(since);
  const settings = new Map<string, Reckoned<Setting>>();
  const read = (key: string, value: Expression | undefined) =>
    settings.set(key, value ? reckon(cursor, () => scope.evaluate<Setting>(value)) : null);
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
    const { action } = node;
    if (action.kind === "sleep")
      settings.set(
        "sleep",
        reckon(cursor, () => timeOf(scope, action.until, since)),
      );
  }
  const arm = (timer: Timer) => reckon(cursor, () => armTimers(scope, [timer], since)[0]!);
  return { timers: node.timers, armed: node.timers.map(arm), settings };
}

/** Leaves no trace: the decisions that it calls were audited when the step opened. */
function reckon<Value>({ t }: Cursor, evaluate: () => Value): Reckoned<Value> {
  const mark = t.mark();
  let value: Value | undefined;
  const problem = tryOrUndo(t, () => (value = evaluate()));
  t.rollBack(mark);
  return problem === undefined ? value! : new EvaluationError(problem);
}

function known<Value>(reckoned: Reckoned<Value>): Value {
  if (reckoned instanceof EvaluationError) throw reckoned;
  return reckoned;
}

/** Whether two versions give the same, or lack a value for the same reason. */
function agree(
  before: Reckoned<Setting | Armed> | undefined,
  after: Reckoned<Setting | Armed> | undefined,
): boolean {
  if (before instanceof EvaluationError && after instanceof EvaluationError)
    return before.message === after.message;
  return isDeepStrictEqual(before, after);
}

/**
 * Works a step's timers and settings out again from its start. Facts may have changed since then,
 * so a setting is replaced only where the two versions now differ on it.
 */
export function reworkPath(move: WorkflowMove, path: Path, before: Reading): void {
  const { t } = move;
  const cursor = cursorAt(t, path.id);
  const after = readStep(cursor);
  const pick = <Stored>(key: string, stored: Stored): Stored =>
    agree(before.settings.get(key), after.settings.get(key))
      ? stored
      : (known(after.settings.get(key)) as Stored);

  const problem = tryOrUndo(t, () => {
    const loops = cursor.place.loops.map((loop, depth) => {
      const { round, rounds } = cursor.path.loops![loop]!;
      return [loop, { round, rounds: pick(`rounds ${depth}`, rounds) }] as const;
    });
    const open = path.open && { ...path.open, timers: rearm(move, cursor, before, after) };
    t.put("frames", { ...cursor.path, open, loops: path.loops && Object.fromEntries(loops) });
    if (!open) return;
    const fan = t.state.frame("fan", open.child);
    if (!fan)
      return moveOpenTask(move, cursorAt(t, path.id), deadlineOf(after.timers, open.timers), pick);
    t.put("frames", {
      ...fan,
      quorum: pick("quorum", fan.quorum),
      limit: pick("limit", fan.limit),
    });
  });
  if (problem === undefined) return;
  block(
    move,
    "CANNOT_EVALUATE",
    cursor.place.id,
    `the new version cannot be worked out for it: ${problem}`,
  );
}

/** Timers are matched by kind and order. One that has fired stays fired. */
function rearm(move: WorkflowMove, { path, place }: Cursor, before: Reading, after: Reading) {
  const { since, timers: stored } = path.open!;
  const unmatched = new Set(before.timers.keys());
  const timers = after.timers.map(({ kind }, index): Armed => {
    const old = [...unmatched].find((at) => before.timers[at]!.kind === kind);
    const what = `its \`${kind === "every" ? "remind every" : kind}\``;
    if (old === undefined) {
      const added = known(after.armed[index]!);
      tell(move, "TIMER_ADDED", place.id, `${what} is armed for ${msToInstant(added.due!)}`);
      return added;
    }
    unmatched.delete(old);
    const running = stored[old]!;
    if (running.due === null || agree(before.armed[old], after.armed[index])) return running;
    const fresh = known(after.armed[index]!);
    const firedAt = running.period === undefined ? since : running.due - running.period;
    const due = fresh.period
      ? since + fresh.period * (Math.floor((firedAt - since) / fresh.period) + 1)
      : fresh.due!;
    tell(move, "TIMER_MOVED", place.id, `${what} moves to ${msToInstant(due)}`);
    return { ...fresh, due };
  });
  if ([...unmatched].some((old) => stored[old]!.due !== null)) {
    tell(move, "TIMER_REMOVED", place.id, "a timer of it will never fire");
  }
  return timers;
}
