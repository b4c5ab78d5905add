import { cleanText } from "../../values/text.js";
import type { Id, Attribution } from "../rows.js";
import { sendAlert } from "./send-alert.js";
import { NO_SOURCE, type Transition } from "./transition.js";

/** An alert from a workflow goes to the owner of its role, as that workflow pinned it. */
export function raiseAlert(
  t: Transition,
  source: Attribution,
  message: string,
  owner = ownerOf(t, source),
): Id {
  const { role, taskId } = source;
  const text = cleanText(message);
  const id = t.newId();
  t.put("alerts", { id, live: true, text, role, owner, taskId, resolvedAt: null });
  t.emit("ALERT_RAISED", source, { text, owner });
  sendAlert(t, source, id, text);
  return id;
}

export function ownerOf(t: Transition, { workflowId }: Attribution): string | null {
  const workflow = workflowId === null ? undefined : t.state.tables.workflows.get(workflowId);
  return (workflow && t.release(workflow).linked.get("role", workflow.role).owner) ?? null;
}

/** Does nothing if an operator has resolved it already. */
export function resolveAlert(t: Transition, id: Id, reason: string): void {
  const alert = t.state.tables.alerts.get(id);
  if (!alert) return;
  t.put("alerts", { ...alert, live: false, resolvedAt: t.now });
  const source = { ...NO_SOURCE, role: alert.role, taskId: alert.taskId };
  t.emit("ALERT_RESOLVED", source, { text: alert.text, reason });
}
