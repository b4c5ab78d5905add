import { EvaluationError } from "../../rules/evaluation-error.js";
import { limitName } from "../../values/limits.js";
import type { Fields } from "../../values/value.js";
import { derive } from "../state/digest.js";
import { addressMessage, SCHEDULE_CASE } from "./address.js";
import type { Relayed } from "../commands.js";
import { acknowledgeForward } from "./forward.js";
import { raiseAlert } from "../transition/alerts.js";
import type { CaseScope } from "../transition/scope.js";
import { NO_SOURCE, type Transition } from "../transition/transition.js";
import { extendChain } from "../transition/chain.js";
import { notePublished } from "./routing.js";

export const TOO_MANY_HOPS = "one publish has led to another";

/**
 * Publishes from a rule or a router. No transition has two cases, so the message is stored with an
 * id of its own and sent on later: sending it twice is then harmless.
 */
export function relay(t: Transition, scope: CaseScope, message: string, payload: Fields): void {
  if (t.chain.hops >= t.limits.publishHops) {
    const limit = `${t.limits.publishHops} times (${limitName("publishHops")})`;
    throw new EvaluationError(`${TOO_MANY_HOPS} ${limit} and they do not settle`);
  }
  const id = t.newId();
  const messageId = derive(t.state.case.ledger.salt, "relay", id);
  // Refused here, it holds its rule; refused at its case, it could only raise an alert.
  const { address, command } = addressMessage(
    scope.release,
    { message, id: messageId, payload },
    t.now,
    "decodeStored",
  );
  const { workflowId } = scope.source;
  const { thread, model } =
    workflowId === null ? {} : notePublished(t, workflowId, command.messageId, address);
  const chain = extendChain(t.chain, message);
  t.put("frames", {
    kind: "relay",
    id,
    live: true,
    message,
    messageId,
    payload,
    chain,
    trace: t.trace,
    thread,
    model,
  });
}

export function acknowledgeRelays(t: Transition, relays: readonly Relayed[]): void {
  for (const relayed of relays) {
    const { id, error } = relayed;
    const forward = t.state.frame("forward", id);
    if (forward) acknowledgeForward(t, forward, relayed);
    const sent = t.state.frame("relay", id);
    if (!sent) continue;
    t.drop(sent);
    if (error === undefined) continue;
    const what = `${sent.message} ${JSON.stringify(sent.payload)}`;
    const by = t.state.case.type === SCHEDULE_CASE ? "a schedule" : "a rule";
    raiseAlert(t, NO_SOURCE, `A message that ${by} published was refused (${error}): ${what}`);
  }
}
