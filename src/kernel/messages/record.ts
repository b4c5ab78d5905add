import type { EventData } from "../events.js";
import type { DispatchDecision, DispatchKind, DispatchRow } from "../rows.js";
import { NO_SOURCE, type Transition } from "../transition/transition.js";
import { sentId } from "./message-id.js";
import { uncountKept } from "./kept-share.js";

export type NewDecision = Omit<DispatchDecision, "release" | "at">;

export const WEIGHT: Readonly<Record<DispatchKind, number>> = { IGNORE: 0, ATTACH: 1, ASSIGN: 2 };

/** Adds a decision to a message's record. `isKept` says whether it stays on offer. */
export function recordDecision(
  t: Transition,
  dispatch: DispatchRow,
  decision: NewDecision,
  isKept: boolean,
): DispatchRow {
  const dated = { release: t.releases.current.number, at: t.now, ...decision };
  const { kind: earlier, detail } = dispatch;
  const kind = earlier && WEIGHT[earlier] > WEIGHT[decision.kind] ? earlier : decision.kind;
  const decisions = detail.decisions.concat(dated);
  if (!isKept) uncountKept(t, dispatch);
  const keptUntil = isKept ? detail.keptUntil : undefined;
  return t.put("dispatches", {
    ...dispatch,
    live: isKept,
    kind,
    detail: { ...detail, decisions, keptUntil },
  });
}

/** The event of a decision. It is made before what follows from it, and so is completed later. */
export function announce(
  t: Transition,
  { message, messageId }: DispatchRow,
): (decision: NewDecision, isKept?: boolean) => void {
  const { id, party } = sentId(messageId);
  const data: EventData["MESSAGE_DISPATCHED"] = { message, messageId: id, kind: "IGNORE" };
  if (party !== undefined) data.party = party;
  t.emit("MESSAGE_DISPATCHED", NO_SOURCE, data);
  return ({ kind, reason }, isKept) => {
    data.kind = kind;
    if (reason) data.reason = reason;
    if (isKept && kind === "IGNORE") data.kept = true;
  };
}

/** The record as it stood when its sender was answered. */
export function firstAnswer(dispatch: DispatchRow): DispatchRow {
  const [first] = dispatch.detail.decisions;
  if (!first) return dispatch;
  return { ...dispatch, kind: first.kind, detail: { ...dispatch.detail, decisions: [first] } };
}
