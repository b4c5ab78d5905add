import { limitName, type Limits } from "../../values/limits.js";
import { Refusal } from "../../values/refusal.js";
import type { AddComment } from "../commands.js";
import type { Id, Time } from "../rows.js";
import { derive } from "../state/digest.js";
import { NO_SOURCE, type Transition } from "../transition/transition.js";

/** What a comment counts for beside its text and its files' ids, so that short ones are bounded too. */
const RECORD_BYTES = 256;
const MOST_REMEMBERED = 10;

/** A comment is only an event. So it costs a case no memory, and changes no task or review. */
export function addComment(t: Transition, command: AddComment): { id: Id; at: Time } {
  const { text, evidence, shared, aboutTaskId: taskId, partnerRole, sentId } = command;
  const { limits } = t;
  const { salt, comments: before = { count: 0, bytes: 0, partnerBytes: 0 } } = t.state.case.ledger;
  const digest =
    sentId &&
    derive(salt, "comment", JSON.stringify([t.actor, sentId, text, evidence, shared, taskId]));
  const { latest = [] } = t.state.case.ledger.comments ?? {};
  const earlier = latest.find((it) => it.digest === digest);
  if (earlier) return earlier;
  const textBytes = Buffer.byteLength(text);
  if (textBytes > limits.commentBytes) throw tooMuch(t, "commentBytes", "The comment is too long");
  if (evidence.length > limits.commentFiles) {
    throw tooMuch(t, "commentFiles", "The comment has too many files");
  }
  const size = RECORD_BYTES + textBytes + evidence.join("").length;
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
  const id = t.newId();
  const added = digest ? [...latest, { digest, id, at: t.now }].slice(-MOST_REMEMBERED) : latest;
  t.note({ comments: { ...comments, latest: added } });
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
