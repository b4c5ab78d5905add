import { z } from "zod";
import { byStatus, describe, sent, throttled } from "../answers.js";
import type { Link, Outgoing, SendResult } from "../connector.js";
import { chatText, recipient, requireWithin, WORD_JOINER } from "../payload.js";
import type { Settings } from "./settings.js";

const Success = z.object({ ok: z.literal(true), result: z.object({ message_id: z.int() }) });

const Failure = z.object({
  description: z.string().optional(),
  parameters: z
    .object({ retry_after: z.number(), migrate_to_chat_id: z.int() })
    .partial()
    .optional(),
});

/** Even with no `parse_mode`, Telegram finds `@name` and `/command` at the start of a word. */
const MENTION_OR_COMMAND = /(?<![\p{L}\p{N}_])@(?=\w)|(?<![\p{L}\p{N}_/<>])\/(?=\w)/u;

/** Telegram finds neither inside a link. This matches only what it is sure to take for one. */
const LINK =
  /(?<![\p{L}\p{N}_@.:/-])(?:https?:\/\/(?:[a-z\d-]{1,63}\.){1,8}[a-z]{2,24}|https?:\/\/(?:(?:25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)\.){3}(?:25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)|(?:[a-z\d-]{1,63}\.){1,8}(?:com|net|org|io|me|vn|cn))(?::[1-9]\d{0,3})?[/?#][!#-;=?-~\p{L}\p{N}]*/u;

const LINK_OR_MARK = new RegExp(`(${LINK.source})|${MENTION_OR_COMMAND.source}`, "giu");

export async function send(command: Outgoing, link: Link<Settings>): Promise<SendResult> {
  const { baseUrl, tokenSecret } = link.settings;
  const text = chatText(command).replace(LINK_OR_MARK, (found, link) =>
    link ? found : found + WORD_JOINER,
  );
  requireWithin(Array.from(text).length, 4096, "characters");
  const answer = await link.request({
    url: `${baseUrl}/bot${await link.secret(tokenSecret)}/sendMessage`,
    json: { ...addressOf(recipient(command)), text },
  });
  const success = Success.safeParse(answer.json).data;
  if (success) return sent(String(success.result.message_id));
  const { description = "", parameters = {} } = Failure.safeParse(answer.json).data ?? {};
  const { retry_after: seconds, migrate_to_chat_id: newId } = parameters;
  if (answer.status === 429 && seconds !== undefined) {
    return throttled(describe(answer, description), seconds * 1000);
  }
  return byStatus(answer, newId ? `${description} (its id is now ${newId})` : description);
}

/** A topic of a forum is written `CHAT/TOPIC`, as in the thread of a post. */
function addressOf(to: string) {
  const [, chat, topic] = /^(.+)\/(\d+)$/.exec(to) ?? [];
  return chat ? { chat_id: chat, message_thread_id: Number(topic) } : { chat_id: to };
}
