import type { SendAction } from "../../ir/node.js";
import { EvaluationError } from "../../rules/evaluation-error.js";
import { Refusal } from "../../values/refusal.js";
import { cleanText } from "../../values/text.js";
import type { Fields } from "../../values/value.js";
import type { Settlement } from "../commands.js";
import { derive } from "../state/digest.js";
import { providerThread } from "../messages/address.js";
import type { EventData } from "../events.js";
import { moveOpenTask } from "../migrate/tasks.js";
import type { TaskStep, TaskStepKind } from "../paths/step-kind.js";
import type { DeliveryRow, Id, Ledger, TaskRow } from "../rows.js";
import { withEvidence } from "../tasks/result.js";
import { createTask, idempotencyKeyAt, type TaskSite } from "../tasks/task-row.js";
import { ownerOf, raiseAlert, resolveAlert } from "../transition/alerts.js";
import type { CaseScope } from "../transition/scope.js";
import { alertRouteOf } from "../transition/send-alert.js";
import { taskSource } from "../transition/source.js";
import type { Transition } from "../transition/transition.js";
import { inputType } from "../transition/definition-types.js";
import { giveUp } from "../workflow/drop-task.js";
import { failTask, succeed } from "../workflow/end-step.js";
import { cancelTaskStep, openTask, threadSettings } from "./task-step.js";

/** `send`: ends as its delivery is accepted or, with `await`, as that is settled. */
export const send: TaskStepKind<TaskStep<"send">> = {
  open(cursor, parent) {
    const { t, position } = cursor;
    const { action } = position.at;
    const task = openTask(cursor, parent, (site, scope) => openSend(site, scope, action));
    return action.await ? task : succeed(t, task, sendResult(t, task.detail.deliveryId!, null));
  },
  wake: {},
  cancel: cancelTaskStep,
  settings: threadSettings,
  migrate: moveOpenTask,
};

/** Puts a command in the outbox. From here on it has a state of its own. */
function openSend(site: TaskSite, scope: CaseScope, action: SendAction): TaskRow {
  const { t, release } = site.run;
  const { channel } = action;
  const payload = scope.evaluate<Fields>(action.payload);
  const to = action.to && scope.evaluate<string | null>(action.to);
  // Falling back on the binding's default would send it to someone else.
  if (to === null || to?.trim() === "") throw new EvaluationError("its `to` is empty");
  const given = action.idempotency && scope.evaluate<string>(action.idempotency);
  const idempotencyKey = idempotencyKeyAt(site, given);
  const definition = release.linked.get("channel", channel);
  const cited = release.linked.evidenceIn(inputType(definition), payload);
  const decimals = definition.parameters
    .filter(({ type }) => (type.kind === "optional" ? type.inner : type).kind === "Decimal")
    .map(({ name }) => name);
  const id = t.newId();
  const task = createTask(site, {
    kind: "SEND",
    state: action.await ? "WAITING_INPUT" : "RUNNING",
    input: payload,
    detail: { deliveryId: id, idempotencyKey, evidence: withEvidence(undefined, cited) },
  });
  const source = taskSource(t, task);
  const owner = ownerOf(t, source) ?? undefined;
  const alertRoute = alertRouteOf(t, source);
  const detail = {
    source: alertRoute ? { ...source, alertRoute } : source,
    owner,
    to: to && providerThread(channel, to),
    idempotencyKey,
    decimals,
    evidence: cited.length > 0 ? cited : undefined,
    attempts: 0,
    paused: t.state.isPaused(task.processId) || undefined,
  };
  const row = { id, live: true, taskId: task.id, role: task.role, channel, payload, detail };
  recordDelivery(t, { ...row, state: "ACCEPTED" }, {});
  return task;
}

export function sendResult(t: Transition, deliveryId: Id, receipt: string | null): Fields {
  return { id: commandId(t.state.case.ledger, deliveryId), receipt };
}

/** The id by which the workflow and the provider know a delivery. */
export function commandId({ salt }: Ledger, deliveryId: Id): string {
  return derive(salt, "delivery", deliveryId);
}

export function recordDelivery(
  t: Transition,
  delivery: Omit<DeliveryRow, "version">,
  audit: Partial<EventData["DELIVERY_CHANGED"]>,
): void {
  const { channel, state, detail } = t.put("deliveries", delivery);
  t.emit("DELIVERY_CHANGED", detail.source, { channel, state, ...audit });
}

export function liveDelivery(t: Transition, id: Id): DeliveryRow {
  const delivery = t.state.tables.deliveries.get(id);
  if (!delivery) throw new Refusal("CONFLICT", "The delivery is already settled");
  return delivery;
}

export function settleDelivery(t: Transition, delivery: DeliveryRow, settlement: Settlement): void {
  const { state, reason, askAt } = settlement;
  if (delivery.state === state) return;
  const { source, owner = null, alertId: earlierAlert } = delivery.detail;
  const receipt = settlement.receipt && cleanText(settlement.receipt);
  const error = settlement.error && cleanText(settlement.error);
  const outcome = state === "UNKNOWN" ? "may or may not have been sent" : "failed";
  const why = `A delivery to ${delivery.channel} ${outcome}${error ? `: ${error}` : ""}`;

  if (earlierAlert !== undefined) resolveAlert(t, earlierAlert, `the delivery is ${state}`);
  const alertId = state === "UNKNOWN" ? raiseAlert(t, source, why, owner) : undefined;
  const detail = { ...delivery.detail, receipt, error, alertId, askAt, retryAt: undefined };
  const audit = { ...(error && { error }), ...(reason && { reason }) };
  recordDelivery(t, { ...delivery, live: state === "UNKNOWN", state, detail }, audit);
  if (state === "UNKNOWN") return;

  const task = t.state.tables.tasks.get(delivery.taskId);
  const awaiting = task?.endedAt === null ? task : undefined;
  if (state === "SENT") {
    if (awaiting) succeed(t, awaiting, sendResult(t, delivery.id, receipt ?? null));
  } else if (awaiting && !awaiting.detail.doomed) {
    failTask(t, awaiting, { text: why });
  } else {
    raiseAlert(t, source, why, owner);
    if (awaiting) giveUp(t, awaiting, why);
  }
}
