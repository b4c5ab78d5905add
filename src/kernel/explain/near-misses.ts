import { stepNameOf } from "../../ir/step-names.js";
import { cursorOf, scopeAt } from "../paths/cursor.js";
import { ruleScope } from "../process/fire.js";
import { definitionOf } from "../process/rules.js";
import type { DispatchRow, TaskRow } from "../rows.js";
import { listenersOf } from "../tasks/listen.js";
import { payloadAs } from "../transition/payloads.js";
import type { Transition } from "../transition/transition.js";
import { unmetIn } from "./conditions.js";
import { presentValues } from "./present-values.js";

/** So that a message costs the same in a case of any size. */
const MOST_SCANNED = 64;
const MOST_TRIED = 8;
const MOST_TOLD = 3;

/** Which open steps and rules wanted a message of this type, and why each refused this one. */
export function nearMissesOf(t: Transition, dispatch: DispatchRow): string | undefined {
  const misses = [
    ...candidatesFor(t, dispatch).map((task) => ({
      by: stepNameOf(`${task.detail.workflow}.${task.step}`, task.detail.branch ?? []),
      reasons: whyNotTaken(t, task, dispatch),
    })),
    ...refusingRules(t, dispatch),
  ].filter(({ reasons }) => reasons.length > 0);
  if (misses.length === 0) return undefined;
  const nearest = misses.sort((a, b) => a.reasons.length - b.reasons.length).slice(0, MOST_TOLD);
  return nearest
    .map(({ by, reasons }) => `${by} did not take it: ${reasons.join("; ")}.`)
    .join(" ");
}

/** First those whose equalities it meets. */
function candidatesFor(
  { state }: Transition,
  { message, payload, detail }: DispatchRow,
): TaskRow[] {
  const { tasks } = state.tables;
  const shortlist = state.indexes.listeners.tasksFor(message!, payload, detail.thread);
  const found = new Set(shortlist.slice(0, MOST_TRIED).map((id) => tasks.get(id)!));
  let scanned = 0;
  for (const task of tasks.values()) {
    if (found.size >= MOST_TRIED || ++scanned > MOST_SCANNED) break;
    if (task.detail.listens?.some((it) => it.message === message)) found.add(task);
  }
  return [...found];
}

export function whyNotTaken(t: Transition, task: TaskRow, dispatch: DispatchRow): string[] {
  const cursor = cursorOf(t, task);
  const listeners = listenersOf(cursor.position.at);
  const index = listeners.findIndex(({ message }) => message === dispatch.message);
  const { where } = listeners[index]!;
  const { thread = null, waitToken } = dispatch.detail;
  const wanted = task.detail.listens![index]!.thread;
  const scope = scopeAt(cursor).bind("it", payloadAs(t, cursor.release, dispatch));
  return [
    waitToken !== undefined &&
      waitToken !== task.detail.waitToken &&
      "its token is of another wait",
    wanted !== undefined && wanted !== thread && `it is not from the thread ${wanted}`,
    ...(where ? unmetIn(where, presentValues(t, scope)) : []),
  ].filter((reason) => reason !== false);
}

function refusingRules(t: Transition, dispatch: DispatchRow) {
  return [...t.state.tables.processes.values()].flatMap((process) =>
    (definitionOf(t, process)?.rules ?? []).flatMap(({ name, trigger, when, as }) => {
      if (!when || trigger.on !== "message" || trigger.message !== dispatch.message) return [];
      const scope = ruleScope(t, process);
      if (as) scope.bind(as, payloadAs(t, scope.release, dispatch));
      return { by: `The rule ${name}`, reasons: unmetIn(when, presentValues(t, scope), as) };
    }),
  );
}
