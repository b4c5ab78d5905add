import type { Rule } from "../../ir/definition.js";
import { announce, recordDecision } from "../messages/record.js";
import type { DispatchRow, Id } from "../rows.js";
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
  for (let id = listeners.keptFor(listens); id !== undefined; id = listeners.keptFor(listens, id)) {
    const task = t.state.tables.tasks.get(taskId);
    if (!task?.detail.listens) return;
    const dispatch = onOffer(t, id);
    if (!dispatch || !matches(t, task, dispatch)) continue;

    const { broadcast } = t.release(task).linked.get("message", dispatch.message!);
    const takers = broadcast ? tasksMatching(t, dispatch) : [task];
    const decision = { kind: "ATTACH", taskIds: takers.map((taker) => taker.id) } as const;
    announce(t, dispatch)(decision);
    for (const taker of takers) deliver(t, taker, dispatch);
    recordDecision(t, dispatch, decision, false);
  }
}

/** For a process that begins for the first time: the kept messages that have fired no rule. */
export function replayKept(t: Transition, id: Id, rules: readonly Rule[]): void {
  const wanted = rules.flatMap(({ trigger }) =>
    trigger.on === "message" ? [trigger.message] : [],
  );
  if (wanted.length === 0) return;
  t.state.requireKept();
  for (const { id: dispatch, message, kind } of t.state.tables.dispatches.values()) {
    if (kind === "IGNORE" && wanted.includes(message!))
      t.agenda.add({ do: "replay", id, dispatch });
  }
}

export function replay(t: Transition, processId: Id, dispatchId: Id): void {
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
  for (let count = 0; count < MOST_FORGOTTEN; count++) {
    const first = t.state.indexes.expiries.first();
    if (!first || first.key > t.now) return;
    const dispatch = t.state.tables.dispatches.get(first.id);
    if (dispatch) t.put("dispatches", { ...dispatch, live: false });
    else t.drop(t.state.frame("album", first.id)!);
  }
}
