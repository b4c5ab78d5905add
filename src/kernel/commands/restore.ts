/*
 * A restored backup does again what the lost database did after the backup. A case "replays" for as
 * long as the lost database could have got to where the case is with no new input. What it sends in
 * that time is UNKNOWN, and its unrepeatable tasks hold.
 */
import type { Command } from "../commands.js";
import { failTask } from "../workflow/end-step.js";
import type { Id, Replay, TaskRow } from "../rows.js";
import { skillOf } from "../tasks/lease.js";
import { settleDelivery } from "../steps/send.js";
import { NO_SOURCE, type Transition } from "../transition/transition.js";

const RESTORED = "RESTORED";
const WHY = "the database was restored from a backup";

/** The replay that a transition is part of, if any. To be called before it changes anything. */
export function replayOf(t: Transition, { kind, replayMs }: Command): Replay | undefined {
  const { replay, at, lastId } = t.state.case.ledger;
  if (!replay && kind !== "restored" && replayMs === undefined) return undefined;
  const lostMs = kind === "restored" ? t.now - at : 0;
  const afterId = replay && kind !== "restored" ? replay.afterId : lastId;
  // Work may have taken the lost database no time at all, but a timer took its full length.
  const isWaiting = !hasWorkToReplay(t, afterId);
  const waitedMs = isWaiting ? Math.max(0, Math.min(t.now, t.state.dueAt ?? t.now) - at) : 0;
  return { afterId, leftMs: Math.max((replay?.leftMs ?? 0) + lostMs - waitedMs, replayMs ?? 0) };
}

/** Holds what may have been done before, among the rows after `afterId`, and may end the replay. */
export function holdRepeats(t: Transition, replay: Replay, afterId: Id): void {
  const { tasks, deliveries } = t.state.tables;
  for (const task of tasks.values()) {
    const isNew = task.id > afterId || task.version === t.version;
    if (!isNew || task.state !== "PLANNED" || isRetry(task, replay.afterId)) continue;
    if (!skillOf(t, task).unrepeatable) continue;
    const text = `It is unrepeatable and may have run already: ${WHY}`;
    failTask(t, task, { text, code: RESTORED }, { mustHold: true });
  }
  for (const delivery of deliveries.values()) {
    if (delivery.id > afterId)
      settleDelivery(t, delivery, { state: "UNKNOWN", error: WHY, askAt: t.now });
  }
  const goesOn =
    hasWorkToReplay(t, replay.afterId) || (t.state.dueAt ?? Infinity) <= t.now + replay.leftMs;
  if (goesOn && afterId === 0 && !t.hasChanges) t.emit("CASE_ADVANCED", NO_SOURCE, {});
  t.note({ replay: goesOn ? replay : undefined });
}

function hasWorkToReplay(t: Transition, afterId: Id): boolean {
  const { tasks, deliveries } = t.state.tables;
  if (t.state.case.ledger.backlog || !t.agenda.isEmpty || t.state.relays(1).length > 0) return true;
  return tasks.values().some((task) => {
    const { errorCode, deliveryId } = task.detail;
    if (task.held) return errorCode === RESTORED || errorCode === "LOST";
    if (deliveryId === undefined) {
      return (task.state === "PLANNED" || task.state === "RUNNING") && !isRetry(task, afterId);
    }
    const delivery = deliveries.get(deliveryId);
    return !(delivery?.state === "ACCEPTED" && delivery.detail.resent);
  });
}

/** An operator who retries a task, or sends again, says that the lost database got no further. */
function isRetry({ id, detail }: TaskRow, afterId: Id): boolean {
  return detail.parentTaskId !== undefined && id > afterId;
}
