import type { DoNode, Moment } from "../../ir/node.js";
import type { Fan, Path } from "../frames.js";
import {
  cursorAt,
  runOf,
  scopeAt,
  sourceOf,
  type PathCursor,
  type StepCursor,
} from "../paths/cursor.js";
import { kindAt } from "../paths/step-kind.js";
import type { Id } from "../rows.js";
import type { Timer } from "../state/timers.js";
import { followPriority } from "../tasks/priority.js";
import { hold, holdsOf, releaseHold } from "../transition/holds.js";
import { tryOrUndo } from "../transition/scope.js";
import { taskSource } from "../transition/source.js";
import { followTimer } from "../transition/timers.js";
import { Transition } from "../transition/transition.js";
import { catchUpCalendars } from "./arguments.js";
import { afterClausesOf, scopeOfKept, setStepTimers } from "./step-timers.js";
import { unmetConditionTest } from "./unmet-conditions.js";

/** Begins to show all the facts that have changed to the steps that follow them. */
export function followChanges(t: Transition, fact: string): void {
  const facts = [fact];
  for (let next = t.agenda.peek(); next?.do === "factChanged"; next = t.agenda.peek()) {
    facts.push(next.fact);
    t.agenda.take();
  }
  showNextFollower(t, facts, 0);
}

/** One at a time, so that a backlog stays short however many there are. Outer steps come first. */
export function showNextFollower(t: Transition, facts: readonly string[], after: Id): void {
  let id = nextFollower(t, facts, after);
  // Most facts have one follower, which is not worth a second look.
  if (after > 0 && id !== Infinity) {
    const isUnmet = unmetConditionTest(t, facts);
    while (id !== Infinity && isUnmet(id)) id = nextFollower(t, facts, id);
  }
  if (id === Infinity) return;
  followFacts(t, id);
  t.agenda.add({ do: "nextFollower", id, facts });
}

function nextFollower({ state }: Transition, facts: readonly string[], after: Id): Id {
  let id = Infinity;
  for (const fact of facts) id = Math.min(id, state.indexes.followers.oldest(fact, after) ?? id);
  return id;
}

/** Works out again all that an open step, or a fan with kept branches, takes from the facts. */
export function followFacts(t: Transition, id: Id): void {
  const frame = t.state.tables.frames.get(id);
  if (frame?.kind === "fan" && frame.kept?.follows) return followKeptTimers(t, frame);
  if (frame?.kind !== "path" || !frame.open) return;
  if (frame.open.follows) followStepTimers(cursorAt(t, id));

  const cursor: StepCursor = cursorAt(t, id);
  const { child } = frame.open;
  if (t.state.tables.tasks.has(child)) followPriority(cursor as PathCursor<DoNode>);
  const problem = tryOrUndo(t, () => kindAt(cursor).wake.facts?.(cursor));
  const held = holdsOf(t, child).find(({ cause }) => cause.on === "facts");
  if (problem === undefined) return held && releaseHold(t, held, "it can be worked out again");
  const why = `${cursor.workflow.workflow} is held at \`${frame.at}\`: ${problem}`;
  if (!held) hold(t, sourceOf(cursor), child, { on: "facts", id }, why);
}

/** Works out again a timer that has fallen due, if it reads a calendar. Says whether it has moved. */
export function followCalendar(t: Transition, owner: Path | Fan, due: Timer): boolean {
  const { linked } = runOf(t, owner.workflowId).release;
  if (linked.all("calendar").length === 0) return false;
  const cursor: StepCursor = cursorAt(t, owner.kind === "fan" ? owner.parent : owner.id);
  const picks: Picks = (timer, at) => timer === due && catchUpCalendars(cursor, at);
  if (owner.kind === "fan") followKeptTimers(t, owner, picks);
  else followStepTimers(cursor, picks);
  return t.state.tables.frames.get(owner.id) !== owner;
}

/** Says which timers to work out again. */
type Picks = (timer: Timer, at: Moment) => boolean;

function followStepTimers(cursor: StepCursor, picks: Picks = () => true): void {
  const { t, path, position } = cursor;
  const open = path.open!;
  const task = t.state.tables.tasks.get(open.child);
  const source = task ? taskSource(t, task) : sourceOf(cursor);
  const timers = open.timers.map((timer, index) => {
    const { at } = position.at.timers[index]!;
    return picks(timer, at) ? followTimer(t, scopeAt(cursor), source, path.at, timer, at) : timer;
  });
  if (timers.every((timer, index) => timer === open.timers[index])) return;
  setStepTimers(t, path, timers);
}

function followKeptTimers(t: Transition, fan: Fan, picks: Picks = () => true): void {
  const run = runOf(t, fan.workflowId);
  const stored = fan.kept!.timers;
  const clauses = afterClausesOf(run.plan, stored[0]!.name!);
  const timers = stored.map((timer, index) => {
    const at = clauses[index];
    if (!at || !picks(timer, at)) return timer;
    return followTimer(t, scopeOfKept(t, fan), sourceOf(run), fan.step, timer, at);
  });
  if (timers.every((timer, index) => timer === stored[index])) return;
  t.put("frames", { ...fan, kept: { ...fan.kept!, timers } });
}
