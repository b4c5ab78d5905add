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
const MENTION_OR_COMMAND = /(?<![\p{L}\p{N}_])@(?=\w)|(?<![\p{L}\p{N}_/<>])\/(?=\w)/gu;

export async function send(command: Outgoing, link: Link<Settings>): Promise<SendResult> {
  const { baseUrl, tokenSecret } = link.settings;
  const text = chatText(command).replace(MENTION_OR_COMMAND, `$&${WORD_JOINER}`);
  requireWithin(Array.from(text).length, 4096, "characters");
  const answer = await link.request({
    url: `${baseUrl}/bot${await link.secret(tokenSecret)}/sendMessage`,
    json: { chat_id: recipient(command), text },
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
