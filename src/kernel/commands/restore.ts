/*
 * A restored backup does again what the lost database did after the backup. A case risks
 * repeats for as long as the lost database could have got to where the case is with no new input.
 * What it sends in that time is UNKNOWN, and its unrepeatable tasks hold.
 */
import type { Command } from "../commands.js";
import { failTask } from "../workflow/end-step.js";
import type { Id, RepeatRisk, TaskRow } from "../rows.js";
import { skillOf } from "../tasks/lease.js";
import { settleDelivery } from "../steps/send.js";
import { NO_SOURCE, type Transition } from "../transition/transition.js";

const RESTORED = "RESTORED";
const WHY = "the database was restored from a backup";

/** The risk under which a transition runs, if any. To be called before it changes anything. */
export function repeatRiskOf(
  t: Transition,
  { kind, repeatRiskMs }: Command,
): RepeatRisk | undefined {
  const { repeatRisk, at, lastId } = t.state.case.ledger;
  if (!repeatRisk && kind !== "restored" && repeatRiskMs === undefined) return undefined;
  const lostMs = kind === "restored" ? t.now - at : 0;
  const afterId = repeatRisk && kind !== "restored" ? repeatRisk.afterId : lastId;
  // Work may have taken the lost database no time at all, but a timer took its full length.
  const isWaiting = !hasWorkToRepeat(t, afterId);
  const waitedMs = isWaiting ? Math.max(0, Math.min(t.now, t.state.dueAt ?? t.now) - at) : 0;
  return {
    afterId,
    leftMs: Math.max((repeatRisk?.leftMs ?? 0) + lostMs - waitedMs, repeatRiskMs ?? 0),
  };
}

/** Holds what may have been done before, among the rows after `afterId`, and may end the risk. */
export function holdRepeats(t: Transition, repeatRisk: RepeatRisk, afterId: Id): void {
  const { tasks, deliveries } = t.state.tables;
  for (const task of tasks.values()) {
    const isNew = task.id > afterId || task.version === t.version;
    if (!isNew || task.state !== "PLANNED" || isRetry(task, repeatRisk.afterId)) continue;
    if (!skillOf(t, task).unrepeatable) continue;
    const text = `It is unrepeatable and may have run already: ${WHY}`;
    failTask(t, task, { text, code: RESTORED }, { mustHold: true });
  }
  for (const delivery of deliveries.values()) {
    if (delivery.id > afterId)
      settleDelivery(t, delivery, { state: "UNKNOWN", error: WHY, askAt: t.now });
  }
  const goesOn =
    hasWorkToRepeat(t, repeatRisk.afterId) ||
    (t.state.dueAt ?? Infinity) <= t.now + repeatRisk.leftMs;
  if (goesOn && afterId === 0 && !t.hasChanges) t.emit("CASE_ADVANCED", NO_SOURCE, {});
  t.note({ repeatRisk: goesOn ? repeatRisk : undefined });
}

function hasWorkToRepeat(t: Transition, afterId: Id): boolean {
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
