import { limitName, type Limits } from "../../values/limits.js";
import { Refusal } from "../../values/refusal.js";
import type { AddComment } from "../commands.js";
import type { Id, Time } from "../rows.js";
import { NO_SOURCE, type Transition } from "../transition/transition.js";

/** What a comment counts for beside its text and its files' ids, so that short ones are bounded too. */
const RECORD_BYTES = 256;

/** A comment is only an event. So it costs a case no memory, and changes no task or review. */
export function addComment(t: Transition, command: AddComment): { id: Id; at: Time } {
  const { text, evidence, shared, aboutTaskId: taskId, partnerRole } = command;
  const { limits } = t;
  const textBytes = Buffer.byteLength(text);
  if (textBytes > limits.commentBytes) throw tooMuch(t, "commentBytes", "The comment is too long");
  if (evidence.length > limits.commentFiles) {
    throw tooMuch(t, "commentFiles", "The comment has too many files");
  }
  const size = RECORD_BYTES + textBytes + evidence.join("").length;
  const before = t.state.case.ledger.comments ?? { count: 0, bytes: 0, partnerBytes: 0 };
  const comments = {
    count: before.count + 1,
    bytes: before.bytes + size,
    partnerBytes: before.partnerBytes + (partnerRole === null ? 0 : size),
  };
  // Partners may use half, so that they cannot leave the tenant's own people without room.
  const isOverShare = partnerRole !== null && comments.partnerBytes > limits.caseCommentBytes / 2;
  if (isOverShare || comments.bytes > limits.caseCommentBytes) {
    const whose = isOverShare ? " from partners, who may use half" : "";
    throw tooMuch(t, "caseCommentBytes", `The case has no room for more comments${whose}`);
  }
  t.note({ comments });
  const id = t.newId();
  t.emit(
    "COMMENT_ADDED",
    { ...NO_SOURCE, role: partnerRole, taskId },
    { id, text, evidence, shared },
  );
  return { id, at: t.now };
}

function tooMuch({ limits }: Transition, limit: keyof Limits, what: string): Refusal {
  return new Refusal("LIMIT_EXCEEDED", `${what} (${limitName(limit)} is ${limits[limit]})`);
}
