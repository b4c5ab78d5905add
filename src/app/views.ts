import { sentId } from "../kernel/messages/message-id.js";
import type { Id } from "../kernel/rows.js";
import type { Published } from "../runtime/engine.js";
import type { FeedEvent } from "../runtime/feed/feed.js";
import { globalId, type NodeType } from "../store/global-id.js";
import type { Dispatch, Event } from "./app.js";

const instant = (ms: number) => new Date(ms).toISOString();

export function viewOfDispatch({ case: { id: caseId }, dispatch }: Published): Dispatch {
  const { decisions, thread, keptUntil } = dispatch.detail;
  // Only a post can lack a decision, and the library publishes none.
  const [kind, latest] = [dispatch.kind!, decisions.at(-1)!];
  const idsOf = (type: NodeType, field: "processIds" | "taskIds") =>
    [...new Set(decisions.flatMap((decision) => decision[field] ?? []))].map((id) =>
      globalId(type, caseId, id),
    );
  return {
    id: globalId("Dispatch", caseId, dispatch.id),
    message: dispatch.message,
    messageId: sentId(dispatch.messageId).id,
    payload: structuredClone(dispatch.payload),
    thread: thread ?? null,
    kind,
    reason: (kind === "IGNORE" && latest.reason) || null,
    detail: latest.detail ?? null,
    reached: latest.reached ?? 1,
    keptUntil: keptUntil === undefined ? null : instant(keptUntil),
    releaseNumber: latest.release,
    processInstanceIds: idsOf("ProcessInstance", "processIds"),
    taskIds: idsOf("Task", "taskIds"),
    at: instant(Math.floor(dispatch.id / 1000)),
  };
}

export function viewOfEvent(event: FeedEvent): Event {
  const { cursor, kind, actor, caseId, caseType, caseKey } = event;
  const idOf = (type: NodeType, id: Id | null) =>
    caseId === null || id === null ? null : globalId(type, caseId, id);
  return {
    cursor,
    kind,
    at: instant(event.at),
    actor,
    caseType,
    caseKey: caseKey && [...caseKey],
    processInstanceId: idOf("ProcessInstance", event.processId),
    workflowInstanceId: idOf("WorkflowInstance", event.workflowId),
    taskId: idOf("Task", event.taskId),
    // A copy, because every subscriber in the process is given the same event.
    data: structuredClone(event.data),
  };
}
