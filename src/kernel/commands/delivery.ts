import { Refusal } from "../../values/refusal.js";
import { cleanText } from "../../values/text.js";
import { raiseAlert, resolveAlert } from "../transition/alerts.js";
import type { DeliveryCommand } from "../commands.js";
import type { EventData } from "../events.js";
import type { DeliveryRow } from "../rows.js";
import type { Transition } from "../transition/transition.js";
import { liveDelivery, recordDelivery, settleDelivery } from "../steps/send.js";

type CommandOf<Kind> = Extract<DeliveryCommand, { kind: Kind }>;

/** The life of a command in the outbox, from its first attempt to an operator's decision. */
export function moveDelivery(t: Transition, command: DeliveryCommand): void {
  const delivery = liveDelivery(t, command.deliveryId);
  switch (command.kind) {
    case "beginDelivery":
      return begin(t, delivery, command);
    case "endDelivery":
      return end(t, delivery, command);
    case "stallDelivery":
      return stall(t, delivery, command.error);
    case "askAboutDelivery":
      return ask(t, delivery, command);
    case "reconcileDelivery":
      return reconcile(t, delivery, command);
    case "settleDelivery":
      return settleDelivery(t, delivery, command);
  }
}

/** Each attempt can be begun once, which is what keeps a command from leaving twice. */
function begin(t: Transition, delivery: DeliveryRow, command: CommandOf<"beginDelivery">): void {
  const { attempt, lease, bindingVersion } = command;
  const { state, detail } = delivery;
  if (state === "ACCEPTED" && detail.lease === lease) return;
  if (state !== "ACCEPTED" || detail.lease !== undefined || attempt !== detail.attempts + 1) {
    throw new Refusal("CONFLICT", "The delivery is not waiting for this attempt");
  }
  if (detail.paused) throw new Refusal("CONFLICT", "The process instance is paused");
  // An alert about failed attempts stays open until one of them settles it.
  const ended = attempt === 1 && closeAlert(t, delivery, "the delivery is under way");
  const begun = { attempts: attempt, lease, bindingVersion, retryAt: undefined, ...ended };
  change(t, delivery, begun, { attempt });
}

function end(t: Transition, delivery: DeliveryRow, { lease, end }: CommandOf<"endDelivery">): void {
  // A receipt is true whichever attempt brings it, and however late.
  if (end.state === "SENT") return settleDelivery(t, delivery, end);
  if (delivery.detail.lease !== lease) throw new Refusal("CONFLICT", "The attempt is over");
  if (end.state !== "ACCEPTED") return settleDelivery(t, delivery, end);
  const error = cleanText(end.error);
  if (delivery.state === "UNKNOWN") {
    const late = `It was not sent, so it is safe to resend: ${error}`;
    return change(t, delivery, { lease: undefined, error: late }, { error: late });
  }
  const alertId = end.alert ? alertOnce(t, delivery, error) : delivery.detail.alertId;
  const audit = { error, retryAt: new Date(end.retryAt).toISOString() };
  change(t, delivery, { lease: undefined, retryAt: end.retryAt, error, alertId }, audit);
}

function stall(t: Transition, delivery: DeliveryRow, why: string): void {
  if (delivery.state !== "ACCEPTED" || delivery.detail.alertId !== undefined) return;
  const error = cleanText(why);
  change(t, delivery, { error, alertId: alertOnce(t, delivery, error) }, { error });
}

function ask(t: Transition, delivery: DeliveryRow, command: CommandOf<"askAboutDelivery">): void {
  const { asked = 0, askAt } = delivery.detail;
  if (delivery.state !== "UNKNOWN" || askAt !== command.dueAt) {
    throw new Refusal("CONFLICT", "The provider has already been asked");
  }
  change(t, delivery, { asked: asked + 1, askAt: command.nextAt }, { asked: asked + 1 });
}

/** It waits for another attempt, or has an alert that it cannot be attempted. None is under way. */
export function isWithdrawable({ state, detail }: Pick<DeliveryRow, "state" | "detail">): boolean {
  const isWaiting = detail.retryAt !== undefined || detail.alertId !== undefined;
  return state === "ACCEPTED" && isWaiting && detail.lease === undefined;
}

function reconcile(t: Transition, delivery: DeliveryRow, command: CommandOf<"reconcileDelivery">) {
  const { finding, receipt, reason } = command;
  const isWithdrawn = finding === "FAILED" && isWithdrawable(delivery);
  if (delivery.state !== "UNKNOWN" && !isWithdrawn) {
    throw new Refusal("CONFLICT", `The delivery is ${delivery.state}, not UNKNOWN`);
  }
  if (finding === "SENT") {
    if (receipt?.trim()) return settleDelivery(t, delivery, { state: "SENT", receipt, reason });
    throw new Refusal("BAD_USER_INPUT", "SENT needs the provider's `receipt`", ["receipt"]);
  }
  if (finding === "FAILED")
    return settleDelivery(t, delivery, { state: "FAILED", error: reason, reason });
  const closed = closeAlert(t, delivery, "the delivery is to be sent again");
  const again = { resent: true, lease: undefined, askAt: undefined, asked: undefined, ...closed };
  change(t, { ...delivery, state: "ACCEPTED" }, again, { finding, reason: cleanText(reason) });
}

function change(
  t: Transition,
  delivery: DeliveryRow,
  detail: Partial<DeliveryRow["detail"]>,
  audit: Partial<EventData["DELIVERY_CHANGED"]>,
): void {
  recordDelivery(t, { ...delivery, detail: { ...delivery.detail, ...detail } }, audit);
}

function alertOnce(t: Transition, { channel, detail }: DeliveryRow, error: string) {
  const text = `A delivery to ${channel} is waiting: ${error}`;
  return detail.alertId ?? raiseAlert(t, detail.source, text, detail.owner ?? null);
}

function closeAlert(t: Transition, { detail }: DeliveryRow, reason: string) {
  if (detail.alertId !== undefined) resolveAlert(t, detail.alertId, reason);
  return { alertId: undefined, error: undefined };
}
