import type { Rule } from "../../ir/definition.js";
import { limitName } from "../../values/limits.js";
import { hasRoomToKeep, keptBytesOf, uncountKept } from "../messages/kept-share.js";
import { announce, recordDecision } from "../messages/record.js";
import type { DispatchRow, Id, TaskRow } from "../rows.js";
import { mostCaseBytes } from "../state/row-size.js";
import { raiseAlert } from "../transition/alerts.js";
import { describeFull, whyNotAttachable } from "../transition/full-case.js";
import { hold } from "../transition/holds.js";
import { processSource, taskSource } from "../transition/source.js";
import { activeProcess } from "../transition/instances.js";
import type { Transition } from "../transition/transition.js";
import { deliver, matches, offerToRules, tasksMatching } from "./match.js";

/** The most that one transition forgets. What has expired is never offered, forgotten or not. */
const MOST_FORGOTTEN = 100;

function onOffer(t: Transition, id: Id): DispatchRow | undefined {
  const dispatch = t.state.tables.dispatches.get(id);
  return dispatch && dispatch.detail.keptUntil! > t.now ? dispatch : undefined;
}

/** Offers the kept messages, oldest first, to a task that has opened. A wait takes only one. */
export function offerKept(t: Transition, taskId: Id): void {
  t.state.requireKept();
  const { listeners } = t.state.indexes;
  const listens = t.state.tables.tasks.get(taskId)?.detail.listens ?? [];
  const lacksSome = listens.some(({ message }) => t.state.keptOutOfReach?.includes(message));
  for (let id = listeners.keptFor(listens); id !== undefined; id = listeners.keptFor(listens, id)) {
    const task = t.state.tables.tasks.get(taskId);
    if (!task?.detail.listens) return;
    if (lacksSome && id > t.state.keptUpTo!) break;
    const dispatch = onOffer(t, id);
    if (!dispatch || !matches(t, task, dispatch)) continue;

    const { broadcast } = t.release(task).linked.get("message", dispatch.message!);
    const takers = broadcast ? tasksMatching(t, dispatch) : [task];
    const growth = takers.length * keptBytesOf(dispatch);
    if (t.state.bytes + growth > mostCaseBytes(t.limits))
      return holdListener(t, task, describeFull(t));
    const problem = whyNotAttachable(t, takers, dispatch, true);
    if (problem) return holdListener(t, task, problem);
    const decision = { kind: "ATTACH", taskIds: takers.map((taker) => taker.id) } as const;
    announce(t, dispatch)(decision);
    for (const taker of takers) deliver(t, taker, dispatch);
    recordDecision(t, dispatch, decision, false);
  }
  const task = lacksSome && t.state.tables.tasks.get(taskId);
  if (task && task.detail.listens) holdListener(t, task, describeOutOfReach(t));
}

/** The task still takes new messages. It is offered the kept ones again when it is resumed. */
function holdListener(t: Transition, task: TaskRow, problem: string): void {
  if (t.state.indexes.holds.has(task.id)) return;
  const why = `${task.detail.workflow} is held at \`${task.step}\`: ${problem}`;
  hold(t, taskSource(t, task), task.id, { on: "listener", id: task.id }, why);
}

function describeOutOfReach({ limits }: Transition): string {
  const limit = `${limitName("keptBytes")} is ${limits.keptBytes}`;
  return `the case keeps too many messages, and only the oldest could be offered (${limit})`;
}

/** For a process that begins for the first time: the kept messages that have fired no rule. */
export function queueKeptForRules(t: Transition, id: Id, rules: readonly Rule[]): void {
  const wanted = rules.flatMap(({ trigger }) =>
    trigger.on === "message" ? [trigger.message] : [],
  );
  if (wanted.length === 0) return;
  t.state.requireKept();
  if (wanted.some((message) => t.state.keptOutOfReach?.includes(message))) {
    const process = t.state.tables.processes.get(id)!;
    raiseAlert(
      t,
      processSource(process),
      `${process.process} has begun, but ${describeOutOfReach(t)}`,
    );
  }
  for (const { id: dispatch, message, kind } of t.state.tables.dispatches.values()) {
    if (kind === "IGNORE" && wanted.includes(message!))
      t.agenda.add({ do: "replay", id, dispatch });
  }
}

export function offerKeptToRules(t: Transition, processId: Id, dispatchId: Id): void {
  t.state.requireKept();
  const process = activeProcess(t, processId);
  const dispatch = onOffer(t, dispatchId);
  if (!process || !dispatch) return;
  const mark = t.mark();
  const decision = { kind: "ASSIGN", processIds: [processId] } as const;
  announce(t, dispatch)(decision);
  if (offerToRules(t, process, dispatch)) return void recordDecision(t, dispatch, decision, true);
  t.rollBack(mark);
}

/** Lets go of messages past their `keep`, and of albums that are too old to be added to. */
export function forgetExpired(t: Transition): void {
  for (let count = 0; count < MOST_FORGOTTEN; count++) if (!forgetOne(t)) return;
}

/** No message is refused for the sake of others that have expired. */
export function makeRoomToKeep(t: Transition, dispatch: DispatchRow): void {
  while (!hasRoomToKeep(t, dispatch)) {
    t.state.requireKept();
    if (!forgetOne(t)) return;
  }
}

function forgetOne(t: Transition): boolean {
  const first = t.state.indexes.expiries.first();
  if (!first || first.key > t.now) return false;
  const dispatch = t.state.tables.dispatches.get(first.id);
  if (dispatch) {
    uncountKept(t, dispatch);
    t.put("dispatches", { ...dispatch, live: false });
  } else {
    t.drop(t.state.frame("album", first.id)!);
  }
  return true;
}
