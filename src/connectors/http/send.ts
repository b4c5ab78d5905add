import { Webhook } from "standardwebhooks";
import { byStatus, describe, sent, unknown } from "../answers.js";
import type { HttpAnswer, Link, Outgoing, SendResult } from "../connector.js";
import { NotSent } from "../not-sent.js";
import { headerText } from "../payload.js";
import { neededToSend } from "../settings.js";
import type { Settings } from "./settings.js";

export async function send(command: Outgoing, link: Link<Settings>): Promise<SendResult> {
  const { url, urlSecret, tokenSecret, tokenHeader, signingSecret } = link.settings;
  const body = JSON.stringify(command.payload);
  const token = tokenSecret && (await link.secret(tokenSecret));
  const answer = await link.request({
    url: urlSecret ? await link.secret(urlSecret) : neededToSend("url", url),
    body,
    headers: {
      "content-type": "application/json",
      "idempotency-key": quoted(command.idempotencyKey),
      "waybill-channel": headerText(command.channel),
      "waybill-to": command.to && headerText(command.to),
      ...(token && (tokenHeader ? { [tokenHeader]: token } : { authorization: `Bearer ${token}` })),
      ...(signingSecret && signature(await link.secret(signingSecret), command.id, body)),
    },
  });
  if (answer.status >= 200 && answer.status < 300) return sent(receiptOf(answer));
  // An answer that quotes the request could quote part of a secret URL.
  const detail = urlSecret ? undefined : answer.text.trim();
  // These are how a receiver says that it has seen the key before.
  const isRepeat = command.resent && (answer.status === 409 || answer.status === 422);
  return isRepeat ? unknown(describe(answer, detail)) : byStatus(answer, detail);
}

/** A structured field's string, within whose quotes a space stands as it is. */
function quoted(key: string): string {
  return `"${key.split(" ").map(headerText).join(" ")}"`;
}

export function signature(key: string, id: string, body: string, at = new Date()) {
  try {
    return {
      "webhook-id": id,
      "webhook-timestamp": String(Math.floor(at.getTime() / 1000)),
      "webhook-signature": new Webhook(key).sign(id, at, body),
    };
  } catch {
    throw new NotSent("the signing secret is not base64, with or without whsec_", "once mended");
  }
}

function receiptOf({ status, json }: HttpAnswer): string {
  const { receipt, id } = (json ?? {}) as { receipt?: unknown; id?: unknown };
  const given = receipt ?? id;
  const isExact = (typeof given === "string" && given.trim()) || Number.isSafeInteger(given);
  return isExact ? String(given) : `HTTP ${status}`;
}
