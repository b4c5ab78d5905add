import { withoutNull } from "../../values/declarations.js";
import type { AlertRoute } from "../alert-route.js";
import type { Id, Attribution, TaskState } from "../rows.js";
import { derive } from "../state/digest.js";
import type { Transition } from "./transition.js";

/** The step of a task that sends an alert. No step of a workflow can have this name. */
export const ALERT_STEP = "(alert)";

const SENT: readonly TaskState[] = ["RECEIVED", "ROUTED", "PLANNED", "RUNNING", "SUCCEEDED"];

/** Where the role's `alerts to` sends them, as the workflow pinned it. */
export function alertRouteOf(t: Transition, source: Attribution): AlertRoute | undefined {
  if (source.alertRoute !== undefined) return source.alertRoute ?? undefined;
  const { workflowId } = source;
  const row = workflowId === null ? undefined : t.state.tables.workflows.get(workflowId);
  if (!row) return undefined;
  const { linked } = t.release(row);
  const { alertsTo, owner } = linked.get("role", row.role);
  if (!alertsTo) return undefined;
  const channels = alertsTo.map((channel) => {
    const { parameters } = linked.get("channel", channel);
    const defaults = Object.fromEntries(parameters.map((it) => [it.name, it.default ?? null]));
    const decimals = parameters.filter(({ type }) => withoutNull(type).kind === "Decimal");
    return { channel, defaults, decimals: decimals.map(({ name }) => name) };
  });
  return { workflow: row.workflow, release: row.release, owner: owner!, channels };
}

/** As a `send` that is not awaited would, so the outbox, the audit and the API need no other kind. */
export function sendAlert(t: Transition, about: Attribution, alertId: Id, text: string): void {
  const route = alertRouteOf(t, about);
  if (!route) return;
  const { workflow, release, owner } = route;
  const role = about.role!;
  for (const { channel, defaults, decimals } of route.channels) {
    const [taskId, id] = [t.newId(), t.newId()];
    const idempotencyKey = derive(t.state.case.ledger.salt, "key", id);
    const payload = { ...defaults, text };
    const source = { ...about, taskId, alertRoute: null };
    t.put("tasks", {
      id: taskId,
      live: false,
      processId: about.processId!,
      workflowId: about.workflowId!,
      release,
      role,
      step: ALERT_STEP,
      kind: "SEND",
      skill: null,
      state: "SUCCEEDED",
      held: false,
      assignee: null,
      input: payload,
      result: null,
      endedAt: t.now,
      // It stands on no path, so it names its alert and its channel instead.
      detail: {
        workflow,
        frameId: alertId,
        branch: [channel],
        stepVersion: 1,
        history: SENT,
        deliveryId: id,
        idempotencyKey,
      },
    });
    t.emit("TASK_CHANGED", source, { step: ALERT_STEP, state: "SUCCEEDED" });
    const detail = { source, owner, to: owner, idempotencyKey, decimals, attempts: 0 };
    t.put("deliveries", {
      id,
      live: true,
      taskId,
      role,
      channel,
      state: "ACCEPTED",
      payload,
      detail,
    });
    t.emit("DELIVERY_CHANGED", source, { channel, state: "ACCEPTED" });
  }
}
