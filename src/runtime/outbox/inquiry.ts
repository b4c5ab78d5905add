import type { QueuedDelivery } from "../../store/outbox/deliveries.js";
import { Refusal } from "../../values/refusal.js";
import type { Sender } from "./sender.js";

export const FIRST_INQUIRY_MS = 1000;
/** A provider may take minutes to finish a request, and its search an hour to show it. */
const LATER_INQUIRIES_MS = [5, 30, 240, 900, 3600, 14_400].map((seconds) => seconds * 1000);

/** Asks the provider about a command that is UNKNOWN. Not finding it proves nothing. */
export async function inquire(sender: Sender, delivery: QueuedDelivery): Promise<void> {
  const { id: deliveryId, detail } = delivery;
  const route = await sender.routeOf(delivery);
  // A restore makes an inquiry due for every provider, since it knows none of their connectors.
  const cannotLookUp = !(route instanceof Refusal) && !route.connector.lookUp;
  const waitMs = cannotLookUp ? undefined : LATER_INQUIRIES_MS[detail.asked ?? 0];
  const times = { dueAt: detail.askAt, nextAt: waitMs && sender.now() + waitMs };
  const asking = await sender.commit(delivery, { kind: "askAboutDelivery", deliveryId, ...times });
  if (!asking || cannotLookUp || route instanceof Refusal) return;
  const command = sender.outgoing(delivery, route, asking, detail.attempts);
  const receipt = await sender.lookUp(delivery.tenant, route, command);
  if (receipt === undefined) return;
  const found = { state: "SENT", receipt, reason: "the provider has it" } as const;
  await sender.commit(delivery, { kind: "settleDelivery", deliveryId, ...found });
}
