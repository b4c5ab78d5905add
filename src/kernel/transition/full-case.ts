import { EvaluationError } from "../../rules/evaluation-error.js";
import { limitName } from "../../values/limits.js";
import { Refusal } from "../../values/refusal.js";
import { sizeOf } from "../../values/size-of.js";
import type { DispatchRow, Id, TaskRow } from "../rows.js";
import { mostCaseBytes } from "../state/row-size.js";
import { hold, holdsOf, releaseHold } from "./holds.js";
import { processSource } from "./source.js";
import type { Transition } from "./transition.js";

/*
 * A case that is past `caseBytes` is full. Its paths and joins stand still, under one hold for each
 * process. What is under way is still recorded, so no result is lost, and it can still be cancelled.
 */

const SUBJECT = "size";
/** A full case goes on by itself once it is down to this part of the limit. */
const RESUMES_AT = 0.75;
/** Partners' messages may fill this part of it, which leaves the rest for the tenant's own. */
const PARTNERS_SHARE = 0.75;
/** Each attempt is given all of its step's attachments, so they get only this part of it. */
const ATTACHED_SHARE = 1 / 6;

export function describeFull({ limits }: Transition): string {
  return `the case has no room for more (${limitName("caseBytes")} is ${limits.caseBytes})`;
}

/** Whether the path or the fan must stand still. If so, its process is held. */
export function waitsForRoom(t: Transition, frameId: Id): boolean {
  if (t.state.bytes <= t.limits.caseBytes) return false;
  const path = t.state.frame("path", frameId);
  const frame = path?.status === "ready" ? path : t.state.frame("fan", frameId);
  if (frame) holdProcess(t, t.state.tables.workflows.get(frame.workflowId)!.processId);
  return true;
}

export function isHeldAsFull(t: Transition, processId: Id): boolean {
  return holdsOf(t, SUBJECT).some((held) => held.processId === processId);
}

function holdProcess(t: Transition, id: Id): void {
  if (isHeldAsFull(t, id)) return;
  const process = t.state.tables.processes.get(id)!;
  const advice = "Cancel the process, or raise the limit and resume it";
  const why = `${process.process} is held: ${describeFull(t)}. ${advice}`;
  hold(t, processSource(process), SUBJECT, { on: "size" }, why);
}

/** Ends the holds of a case that has room again. Says whether there were any. */
export function resumeIfRoom(t: Transition): boolean {
  const { bytes, indexes } = t.state;
  if (!indexes.holds.has(SUBJECT) || bytes > RESUMES_AT * t.limits.caseBytes) return false;
  for (const held of holdsOf(t, SUBJECT)) {
    releaseHold(t, held, "the case has room again");
    wakeStandingWork(t, held.processId);
  }
  return true;
}

/** The work that was dropped while the case was full is found again from the frames. */
export function wakeStandingWork(t: Transition, processId: Id): void {
  const { frames, workflows } = t.state.tables;
  for (const frame of frames.values()) {
    const isReady = frame.kind === "path" && frame.status === "ready";
    if (!isReady && frame.kind !== "fan") continue;
    if (workflows.get(frame.workflowId)!.processId !== processId) continue;
    t.agenda.add({ do: isReady ? "advance" : "join", id: frame.id });
  }
}

/** Keeps `ledger.overfull` up to date, and holds the processes whose ready tasks it keeps back. */
export function noteOverfull(t: Transition): void {
  const { state } = t;
  const overfull = state.bytes > mostCaseBytes(t.limits) || undefined;
  if (overfull !== state.case.ledger.overfull) t.note({ overfull });
  if (!overfull) return;
  for (const queue of state.indexes.ready.queues()) {
    const task = queue.first()!;
    if (!state.mayStart(task)) holdProcess(t, task.processId);
  }
}

/** Refuses a message that has made its case grow past the sender's share. */
export function requireRoomForMessage(t: Transition, bytesBefore: number, isOwn: boolean): void {
  const most = isOwn ? mostCaseBytes(t.limits) : PARTNERS_SHARE * t.limits.caseBytes;
  if (t.state.bytes <= Math.max(most, bytesBefore)) return;
  throw new Refusal("LIMIT_EXCEEDED", `The message was not taken: ${describeFull(t)}`);
}

export function attachedBytes({ detail: { attached, earlierAttachedBytes = 0 } }: TaskRow): number {
  return earlierAttachedBytes + (attached ? sizeOf(attached) : 0);
}

/** Why one of the tasks has no room to attach the message, if so. The first always fits. */
export function whyNotAttachable(
  t: Transition,
  tasks: readonly TaskRow[],
  { payload }: DispatchRow,
  isOwn: boolean,
): string | undefined {
  const { caseBytes } = t.limits;
  const most = caseBytes * ATTACHED_SHARE * (isOwn ? 1 : PARTNERS_SHARE);
  const isFull = tasks
    .map(attachedBytes)
    .some((bytes) => bytes > 0 && bytes + sizeOf(payload) > most);
  if (!isFull) return undefined;
  return `a step has no room for more attachments (a sixth of ${limitName("caseBytes")}, which is ${caseBytes})`;
}

/** Runs a rule or an instruction. It fails if it makes the case grow far past its limit. */
export function withinRoom<Result>(t: Transition, run: () => Result): Result {
  const before = t.state.bytes;
  const result = run();
  if (t.state.bytes <= Math.max(mostCaseBytes(t.limits), before)) return result;
  throw new EvaluationError(describeFull(t));
}
