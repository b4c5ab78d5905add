import { fieldOf } from "../../values/fields.js";
import { Refusal } from "../../values/refusal.js";
import type { Fields } from "../../values/value.js";
import type { Redirect } from "../commands.js";
import { keyFacts } from "../messages/address.js";
import { VALUE_CASE } from "../messages/by-index.js";
import { inForm, scopedId, sentId } from "../messages/message-id.js";
import { recordDecision } from "../messages/record.js";
import type { CaseAddress, DispatchRow } from "../rows.js";
import { resolveAlert } from "../transition/alerts.js";
import { NO_SOURCE, type Transition } from "../transition/transition.js";

/** The id that the message has in the case to which it is redirected. Only one case can hold it. */
export function redirectedId(
  from: CaseAddress,
  { id, messageId }: Pick<DispatchRow, "id" | "messageId">,
): string {
  return from.type === VALUE_CASE
    ? inForm(messageId, "taken")
    : scopedId("taken", [from.type, ...from.key, String(id)], sentId(messageId));
}

/** Takes an ignored message off offer here, and sends it to the case that an operator has chosen. */
export function redirect(t: Transition, { to, reason }: Redirect): void {
  const dispatch = t.context.earlier;
  if (!dispatch?.message) throw new Refusal("NOT_FOUND", "There is no such message");
  const from = { type: t.state.case.type, key: t.state.case.key };
  requireRedirectable(from, dispatch);
  if (dispatch.live) t.state.requireKept();
  const { decisions, thread, model, index, alertId } = dispatch.detail;
  const message = dispatch.message;
  const redirected = { message, messageId: sentId(dispatch.messageId).id, from, to, reason };
  t.emit("MESSAGE_REDIRECTED", NO_SOURCE, redirected);
  const detail = `it was redirected to ${to.type} ${to.key.join(" ")}`;
  const decision = {
    kind: "IGNORE",
    reason: decisions.at(-1)!.reason,
    detail,
    reached: 0,
  } as const;
  t.put("dispatches", { ...recordDecision(t, dispatch, decision, false), kind: null });
  if (alertId !== undefined) resolveAlert(t, alertId, reason);
  const envelope = {
    kind: "publish",
    message,
    messageId: redirectedId(from, dispatch),
    release: decisions[0]!.release,
    actor: t.actor ?? undefined,
    thread,
    model,
    redirected,
  } as const;
  const payload = index === undefined ? withKey(t, dispatch.payload, to) : dispatch.payload;
  t.put("frames", {
    kind: "forward",
    id: t.newId(),
    live: true,
    sends: "redirect",
    to,
    envelope,
    payload,
  });
}

function requireRedirectable(from: CaseAddress, { kind, message, detail }: DispatchRow): void {
  const { kind: latest, reason, reached = 1, detail: why } = detail.decisions.at(-1)!;
  const refuse = (what: string) =>
    new Refusal("CONFLICT", `${message} cannot be redirected: ${what}`);
  if (kind === null) throw refuse(reached === 0 ? why! : `a case has taken it, as ${latest}`);
  if (kind !== "IGNORE") throw refuse(`it has been taken, as ${kind}`);
  if (reason !== "AMBIGUOUS" && reason !== "NO_MATCH") throw refuse(`it was ignored as ${reason}`);
  if (from.type === VALUE_CASE && reached > 0) throw refuse("each case that it found has a copy");
  if (from.type !== VALUE_CASE && reached === 0) throw refuse(why!);
}

/** A message that was sent under the wrong key gets that of its new case. */
function withKey({ releases: { current } }: Transition, payload: Fields, to: CaseAddress): Fields {
  const key = keyFacts(current, current.linked.get("case", to.type), to.key);
  return Object.fromEntries(
    Object.entries(payload).map(([name, value]) => [name, fieldOf(key, name) ?? value]),
  );
}
