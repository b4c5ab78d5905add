import type { Fields } from "../../values/value.js";
import type { Publish } from "../commands.js";
import { isFoundBy, StaleFinding, valueCaseOf } from "../messages/by-index.js";
import { NO_REACH } from "../messages/forward.js";
import { sentId } from "../messages/message-id.js";
import { announce, firstAnswer, recordDecision } from "../messages/record.js";
import type { Answer } from "../outcome.js";
import type { DispatchRow } from "../rows.js";
import { raiseAlert } from "../transition/alerts.js";
import { payloadType } from "../transition/definition-types.js";
import { standingIn } from "../transition/index-values.js";
import { tryOrUndo } from "../transition/scope.js";
import { NO_SOURCE, type Transition } from "../transition/transition.js";
import { publish } from "./publish.js";

/**
 * Dispatches a message that the case of its value has accepted: a copy, or one that was kept there;
 * or one that an operator has redirected. Its sender has been answered, so where it cannot be dispatched it is recorded all the same. A
 * copy that is sent twice then cannot come after a later one.
 */
export function takeForwarded(t: Transition, command: Publish): Answer {
  const { earlier } = t.context;
  if (earlier) return { dispatch: firstAnswer(earlier), duplicate: true };
  const { keptAs, by, redirected } = command;
  // The case has been pruned.
  if (t.version === 1) throw new StaleFinding();
  if (redirected) t.emit("MESSAGE_REDIRECTED", NO_SOURCE, redirected);
  if (by && !isFoundBy(t.releases.current, standingIn(t), by)) {
    if (keptAs !== undefined) throw new StaleFinding();
    // The case may be another party's by now, so it is not given the content.
    const payload = { [by.index]: command.payload[by.index]! };
    const why = `the case was no longer under this \`${by.index}\``;
    return { dispatch: ignore(t, { ...command, payload }, why), duplicate: false };
  }
  const dispatch = dispatchOrAlert(t, command);
  if (by && keptAs !== undefined) {
    const decision = { ...dispatch.detail.decisions[0]!, caseId: t.state.case.id };
    const receipt = { kind: "receipt", dispatchId: keptAs, decision } as const;
    const to = valueCaseOf(t.state.case.type, by);
    t.put("frames", { kind: "forward", id: t.newId(), live: true, sends: "receipt", to, receipt });
  }
  return { dispatch, duplicate: false };
}

function dispatchOrAlert(t: Transition, command: Publish): DispatchRow {
  const { linked, number } = t.releases.current;
  const message = command.release === number ? undefined : linked.find("message", command.message);
  const payload = message ? linked.conform(payloadType(message), command.payload) : command.payload;
  let dispatch: DispatchRow | undefined;
  const problem = tryOrUndo(t, () => {
    dispatch = publish(t, { ...command, payload: payload as Fields }).dispatch;
  });
  if (problem === undefined) return dispatch!;
  const id = JSON.stringify(sentId(command.messageId).id);
  raiseAlert(t, NO_SOURCE, `${command.message} ${id} found this case, but was refused: ${problem}`);
  return ignore(t, command, problem);
}

function ignore(t: Transition, command: Publish, why: string): DispatchRow {
  const { messageId, message, payload, thread, waitToken, by } = command;
  const detail = { decisions: [], index: by?.index, thread, waitToken };
  const { version } = t;
  const dispatch = {
    id: t.newId(),
    version,
    live: false,
    messageId,
    message,
    payload,
    kind: null,
    detail,
  };
  const decision = { ...NO_REACH, detail: why };
  announce(t, dispatch)(decision);
  return recordDecision(t, dispatch, decision, false);
}
