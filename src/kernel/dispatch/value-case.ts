import type { Message } from "../../ir/definition.js";
import { quote } from "../../values/text.js";
import type { Command, Publish, Receipt } from "../commands.js";
import { type Key, MOST_NAMED, StaleFinding } from "../messages/by-index.js";
import { liveDispatch, NO_REACH } from "../messages/forward.js";
import { countKept } from "../messages/kept-share.js";
import { inForm, isPartnersId, sentId } from "../messages/message-id.js";
import { announce, recordDecision } from "../messages/record.js";
import type { DispatchRow, Within } from "../rows.js";
import { raiseAlert } from "../transition/alerts.js";
import { requireRoomForMessage } from "../transition/full-case.js";
import { NO_SOURCE, type Transition } from "../transition/transition.js";
import { makeRoomToKeep } from "./kept.js";

/** The cases that one forward sends copies to. A crash repeats no more than one forward's work. */
const COPIES_PER_FORWARD = 500;

/** Records, in the case of its value, a message that found no case or several. */
export function acceptAtValue(
  t: Transition,
  command: Publish & Command,
  message: Message,
  dispatch: DispatchRow,
): DispatchRow {
  const found = command.found ?? [];
  if (found.length === 1) throw new StaleFinding();
  if (found.length > 1 && message.every) return fanOut(t, command, message, dispatch);
  if (found.length > 1) return refuseAmbiguous(t, command, dispatch, message);
  const isKept = !message.every && message.keepMs > 0;
  announce(t, dispatch)(NO_REACH, isKept);
  if (!isKept) return recordDecision(t, dispatch, NO_REACH, false);
  const { by, actor, chain, trace } = command;
  const within = by!.within;
  const kept = {
    ...dispatch,
    detail: { ...dispatch.detail, keptFor: { within, actor, chain, trace } },
  };
  makeRoomToKeep(t, kept);
  recheck(t, within);
  return recordDecision(t, countKept(t, kept), NO_REACH, true);
}

/**
 * A case commits its entry and then looks for kept messages, and this case commits a kept message
 * and then looks for entries. So when the two race, at least one sees the other.
 */
function recheck(t: Transition, within: Within | undefined): void {
  t.put("frames", { kind: "forward", id: t.newId(), live: true, sends: "recheck", within });
}

/** A deploy may have put cases under the value, without a transition of theirs. */
export function recheckAfterDeploy(t: Transition): void {
  const { number } = t.releases.current;
  if (t.state.case.ledger.release === number) return;
  t.state.requireKept();
  t.note({ release: number });
  const kept = t.state.tables.dispatches.values().flatMap(({ detail }) => detail.keptFor ?? []);
  const scopes = new Map(kept.map(({ within }) => [JSON.stringify(within), within]));
  for (const within of scopes.values()) recheck(t, within);
}

function refuseAmbiguous(
  t: Transition,
  command: Publish,
  dispatch: DispatchRow,
  message: Message,
): DispatchRow {
  const { found = [], by, messageId } = command;
  const count = found.length > MOST_NAMED ? `more than ${MOST_NAMED}` : found.length;
  const keys = found.slice(0, MOST_NAMED).map((key) => key.join(" "));
  const detail = `${by!.index} ${quote(by!.value)} is on ${count} ${message.caseType} cases (${keys.join(", ")})`;
  const id = JSON.stringify(sentId(messageId).id);
  const decision = { kind: "IGNORE", reason: "AMBIGUOUS", detail, reached: 0 } as const;
  announce(t, dispatch)(decision);
  const alertId = raiseAlert(t, NO_SOURCE, `${message.name} ${id} was ignored: ${detail}`);
  return recordDecision(
    t,
    { ...dispatch, detail: { ...dispatch.detail, alertId } },
    decision,
    false,
  );
}

function fanOut(
  t: Transition,
  command: Publish & Command,
  message: Message,
  dispatch: DispatchRow,
): DispatchRow {
  const { found = [], by, actor, chain, trace, thread, waitToken, model } = command;
  const { id: dispatchId, payload } = dispatch;
  const envelope = {
    kind: "publish" as const,
    message: message.name,
    messageId: inForm(dispatch.messageId, "copy"),
    release: t.releases.current.number,
    by,
    actor,
    chain,
    trace,
    thread,
    waitToken,
    model,
  };
  const bytesBefore = t.state.bytes;
  const forwardsLeft = Math.ceil(found.length / COPIES_PER_FORWARD);
  for (let first = 0; first < found.length; first += COPIES_PER_FORWARD) {
    const caseKeys: Key[] = found.slice(first, first + COPIES_PER_FORWARD);
    const copies = { dispatchId, caseKeys, envelope, payload };
    t.put("frames", { kind: "forward", id: t.newId(), live: true, sends: "copies", ...copies });
  }
  requireRoomForMessage(t, bytesBefore, !isPartnersId(dispatch.messageId));
  const fanOut = { forwardsLeft, reach: NO_REACH };
  const detail = { ...dispatch.detail, keptUntil: undefined, fanOut };
  const expected = { kind: expectedKind(t, message), reached: found.length };
  return recordDecision(t, { ...dispatch, detail }, expected, true);
}

/** It stands in the record until every case has answered. */
function expectedKind(t: Transition, { name }: Message): "ASSIGN" | "ATTACH" {
  const rules = t.releases.current.linked.all("process").flatMap((process) => process.rules);
  const hasRule = rules.some(({ trigger }) => "message" in trigger && trigger.message === name);
  return hasRule ? "ASSIGN" : "ATTACH";
}

/** A case has taken a kept message. Its record there is the one that lists show. */
export function noteTaken(t: Transition, { dispatchId, decision }: Receipt): void {
  const dispatch = liveDispatch(t, dispatchId);
  if (!dispatch) return;
  t.put("dispatches", { ...recordDecision(t, dispatch, decision, false), kind: null });
}
