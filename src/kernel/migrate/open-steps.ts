import { isDeepStrictEqual } from "node:util";
import { sameIr } from "../../ir/hash.js";
import type { FanNode, Moment } from "../../ir/node.js";
import { isCall } from "../../ir/tree.js";
import { EvaluationError } from "../../rules/evaluation-error.js";
import { msToInstant } from "../../values/instant.js";
import { patched } from "../state/patched.js";
import { cursorAt, scopeAt, type PathCursor, type StepCursor } from "../paths/cursor.js";
import { kindAt, stepsOpenAt, type PickSetting } from "../paths/step-kind.js";
import type { Id } from "../rows.js";
import type { Timer } from "../state/timers.js";
import { clockOf, readsCalendar } from "../transition/clocks.js";
import { tryOrUndo, withoutTrace } from "../transition/scope.js";
import { armTimer, CLAUSE_WORDS, deadlineIn, moveTimer } from "../transition/timers.js";
import { evaluateArgument } from "../workflow/arguments.js";
import { afterClausesOf, scopeOfKept } from "../workflow/step-timers.js";
import { block, tell, type Reopening, type Reckoned, type WorkflowMove } from "./move.js";
import type { Renamer } from "./names.js";

/** The decisions that this calls were audited when the step opened. */
export function readSteps(cursor: PathCursor, rename: Renamer = (name) => name): Reopening {
  const { t, path, position } = cursor;
  const since = path.open?.since ?? t.now;
  const scope = scopeAt(cursor);
  const settings = stepsOpenAt(cursor).map((step) => {
    const named = Object.entries(kindAt(step).settings(step, scope.asOf(since)));
    const values = new Map(named.map(([name, read]) => [name, withoutTrace(t, read)]));
    return [rename(step.position.id), values] as const;
  });
  const clauses = path.open && "timers" in position.at ? position.at.timers : [];
  const timers = clauses.map(({ kind, at }) =>
    withoutTrace(t, () => armTimer(kind, scope, at, since)),
  );
  const given = path.open && isCall(position.at) ? position.at.over.arguments : [];
  const values = given.map(
    (it) => [rename(it.name), withoutTrace(t, () => evaluateArgument(cursor, it))] as const,
  );
  return { timers, settings: new Map(settings), arguments: new Map(values) };
}

function known<Value>(reckoned: Reckoned<Value>): Value {
  if (reckoned instanceof EvaluationError) throw reckoned;
  return reckoned;
}

/** Whether two versions give the same, or lack a value for the same reason. */
function agree(before: unknown, after: unknown): boolean {
  if (before instanceof EvaluationError && after instanceof EvaluationError)
    return before.message === after.message;
  return isDeepStrictEqual(before, after);
}

/**
 * Works a step's timers and settings out again from its start. Facts may have changed since then,
 * so a setting is replaced only where the two versions now differ on it.
 */
export function reworkPath(move: WorkflowMove, id: Id, before: Reopening): void {
  const { t } = move;
  const cursor = cursorAt(t, id);
  const { path, position } = cursor;
  const after = readSteps(cursor);
  blockUnlessEvaluated(move, position.id, () => {
    if (path.open) {
      const timers = migrateTimers(move, cursor as StepCursor, before, after);
      const { follows } = (cursor as StepCursor).position.at;
      t.put("frames", patched(path, { open: { ...path.open, timers, follows } }));
      t.agenda.add({ do: "follow", id });
    }
    [...after.settings].forEach(([stepName, settings], depth) => {
      const step = stepsOpenAt(cursorAt(t, id))[depth]!;
      const pick: PickSetting = (name, stored) =>
        agree(before.settings.get(stepName)?.get(name), settings.get(name))
          ? stored
          : (known(settings.get(name)) as typeof stored);
      kindAt(step).migrate(move, step, pick);
    });
  });
}

/** Timers are matched by kind and order. A reminder that has fired stays fired. */
function migrateTimers(
  move: WorkflowMove,
  cursor: StepCursor,
  before: Reopening,
  after: Reopening,
) {
  const { path, position } = cursor;
  const stored = path.open!.timers;
  const unmatched = new Set(stored.keys());
  const timers = position.at.timers.map(({ kind, at: { calendar } }, index): Timer => {
    const old = [...unmatched].find((at) => stored[at]!.purpose === kind);
    const what = `its \`${CLAUSE_WORDS[kind] ?? kind}\``;
    if (old === undefined) {
      const added = known(after.timers[index]!);
      tell(move, "TIMER_ADDED", position.id, `${what} is armed for ${describeDue(added)}`);
      return added;
    }
    unmatched.delete(old);
    const timer = stored[old]!;
    const fresh = after.timers[index]!;
    // Two calendars that agree on the first reminder may differ on the next.
    const isLaterRound = timer.firedAt !== undefined && !(fresh instanceof EvaluationError);
    if (timer.fixed || (agree(before.timers[old], fresh) && !isLaterRound)) return timer;
    if (timer.suspended && kind !== "due")
      return fresh instanceof EvaluationError ? timer : { ...timer, due: fresh.due };
    const moved = moveTimer(timer, known(fresh), move.t.now, clockOf(scopeAt(cursor), calendar));
    if (isLaterRound && moved === timer) return timer;
    tell(move, "TIMER_MOVED", position.id, `${what} moves to ${describeDue(moved)}`);
    return moved;
  });
  if ([...unmatched].some((old) => !stored[old]!.suspended)) {
    tell(move, "TIMER_REMOVED", position.id, "a timer of it will never fire");
  }
  return timers;
}

/**
 * Branches that a join kept still end at an `after`, which is worked out again from its step's
 * start. Where the new version has none there, the old one stands: they must end some time.
 */
export function reworkKeptFan(move: WorkflowMove, id: Id): void {
  const { t, oldPlan, newPlan } = move;
  const fan = t.state.frame("fan", id);
  const stored = fan?.kept?.timers ?? [];
  if (!fan || !stored[0]) return;
  const { name: old, since } = stored[0];
  const name = move.rename(old!) ?? old!;
  const [before, after] = [afterClausesOf(oldPlan, old!), afterClausesOf(newPlan, name)];
  blockUnlessEvaluated(move, name, () => {
    const arm = (at: Moment) => armTimer("keptBranches", scopeOfKept(t, fan), at, since!);
    const mayDiffer =
      !sameIr(before, after) || after.some((at) => readsCalendar(move.to.linked, at));
    const isChanged = after.length > 0 && !stored.some(({ fixed }) => fixed) && mayDiffer;
    const timers = (isChanged ? after.map(arm) : stored).map((timer) => ({ ...timer, name }));
    const due = deadlineIn(timers)!;
    if (due !== deadlineIn(stored)) {
      const until = `the branches that it kept now have until ${msToInstant(due)}`;
      tell(move, "TIMER_MOVED", fan.step, until);
    }
    const follows = after.length > 0 ? (newPlan.steps.get(name)!.at as FanNode).follows : undefined;
    t.put("frames", { ...fan, kept: { ...fan.kept!, timers, follows } });
    t.agenda.add({ do: "follow", id });
  });
}

function blockUnlessEvaluated(move: WorkflowMove, step: string, rework: () => void): void {
  const problem = tryOrUndo(move.t, rework);
  if (problem === undefined) return;
  block(move, "CANNOT_EVALUATE", step, `the new version cannot be worked out for it: ${problem}`);
}

function describeDue({ due }: Timer): string {
  return due === null ? "no time, until it has one" : msToInstant(due);
}
