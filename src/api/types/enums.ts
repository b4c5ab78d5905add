import { PARTNER_VIEWS } from "../../kernel/events.js";
import type { DeliveryFinding as Finding } from "../../kernel/commands.js";
import type * as rows from "../../kernel/rows.js";
import type { Handover as Direction } from "../access/events.js";
import { TASK_MOVES } from "../../kernel/tasks/task-states.js";
import { enumOf } from "./scalars.js";

export const Severity = enumOf("Severity", { ERROR: true, WARNING: true });

export const InstanceState = enumOf<rows.InstanceState>(
  "InstanceState",
  { RUNNING: true, HELD: true, ENDING: true, COMPLETED: true, FAILED: true, CANCELLED: true },
  "HELD: something in it waits for an operator. ENDING: its end is decided, and undo steps or kept branches still run.",
);

export const TaskKind = enumOf<rows.TaskKind>("TaskKind", {
  CODE: true,
  AI: true,
  HYBRID: true,
  HUMAN: true,
  EXTERNAL: true,
  WAIT: true,
  REVIEW: true,
  SEND: true,
  SLEEP: true,
});

export const TaskState = enumOf<rows.TaskState>(
  "TaskState",
  TASK_MOVES,
  "RECEIVED, ROUTED and PLANNED are usually passed in one transition; `history` shows each.",
);

export const ExecutionState = enumOf<rows.ExecutionState>("ExecutionState", {
  RUNNING: true,
  SUCCEEDED: true,
  FAILED: true,
  TIMED_OUT: true,
  LOST: true,
  CANCELLED: true,
});

export const ReviewDecision = enumOf<rows.ReviewDecision>("ReviewDecision", {
  APPROVE: true,
  CORRECT: true,
  REJECT: true,
});

export const DispatchKind = enumOf<rows.DispatchKind>("DispatchKind", {
  IGNORE: true,
  ASSIGN: true,
  ATTACH: true,
});

export const IgnoreReason = enumOf<rows.IgnoreReason>("IgnoreReason", {
  NO_MATCH: true,
  AMBIGUOUS: true,
  ALREADY_RUNNING: true,
  NO_ROUTE: true,
});

export const DeliveryFinding = enumOf<Finding>("DeliveryFinding", {
  SENT: true,
  FAILED: true,
  RESEND: true,
});
export const DeliveryState = enumOf<rows.DeliveryState>("DeliveryState", {
  ACCEPTED: true,
  SENT: true,
  UNKNOWN: true,
  FAILED: true,
});

export const Handover = enumOf<Direction>("Handover", { GAINED: true, LOST: true });

export const EventKind = enumOf("EventKind", PARTNER_VIEWS);
