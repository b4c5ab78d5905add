import { EVENT_KINDS } from "../../kernel/events.js";
import type { DeliveryFinding as Finding } from "../../kernel/commands.js";
import type * as rows from "../../kernel/rows.js";
import { enumOf } from "./scalars.js";

export const Severity = enumOf("Severity", ["ERROR", "WARNING"]);

export const InstanceState = enumOf<rows.InstanceState>(
  "InstanceState",
  ["RUNNING", "HELD", "ENDING", "COMPLETED", "FAILED", "CANCELLED"],
  "HELD: something in it waits for an operator. ENDING: its end is decided, and undo steps or kept branches still run.",
);

export const TaskKind = enumOf<rows.TaskKind>("TaskKind", [
  ...(["CODE", "AI", "HYBRID", "HUMAN", "EXTERNAL"] as const),
  ...(["WAIT", "REVIEW", "SEND", "SLEEP"] as const),
]);

export const TaskState = enumOf<rows.TaskState>(
  "TaskState",
  [
    ...(["RECEIVED", "ROUTED", "PLANNED", "RUNNING"] as const),
    ...(["WAITING_INPUT", "WAITING_REVIEW", "RETRY_WAIT"] as const),
    ...(["SUCCEEDED", "FAILED", "CANCELLED"] as const),
  ],
  "RECEIVED, ROUTED and PLANNED are usually passed in one transition; `history` shows each.",
);

export const ExecutionState = enumOf<rows.ExecutionState>("ExecutionState", [
  "RUNNING",
  "SUCCEEDED",
  "FAILED",
  "TIMED_OUT",
  "LOST",
  "CANCELLED",
]);

export const ReviewDecision = enumOf<rows.ReviewDecision>("ReviewDecision", [
  "APPROVE",
  "CORRECT",
  "REJECT",
]);

export const DispatchKind = enumOf<rows.DispatchKind>("DispatchKind", [
  "IGNORE",
  "ASSIGN",
  "ATTACH",
]);

export const IgnoreReason = enumOf<rows.IgnoreReason>("IgnoreReason", [
  "NO_MATCH",
  "AMBIGUOUS",
  "ALREADY_RUNNING",
  "NO_ROUTE",
]);

export const DeliveryFinding = enumOf<Finding>("DeliveryFinding", ["SENT", "FAILED", "RESEND"]);
export const DeliveryState = enumOf<rows.DeliveryState>("DeliveryState", [
  "ACCEPTED",
  "SENT",
  "UNKNOWN",
  "FAILED",
]);

export const EventKind = enumOf("EventKind", EVENT_KINDS);
