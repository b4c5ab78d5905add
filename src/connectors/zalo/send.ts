import { z } from "zod";
import { byStatus, refused, sent, throttled, unauthorised, unknown } from "../answers.js";
import type { Link, Outgoing, SendResult } from "../connector.js";
import { chatText, recipient, requireWithin, WORD_JOINER } from "../payload.js";
import { call, STALE_TOKEN } from "./call.js";
import type { Settings } from "./settings.js";

const MINUTE_MS = 60_000;
const RATE_LIMIT = -32;
const NIGHT_BAN = -234;

/** Any other code leaves it open whether the text went out. */
const REFUSALS = [
  [-201, -210, -233, -248], // the message
  [-213, -217, -218, -227, -230, -232, -237, -244, -403], // the recipient
  [-204, -205, -209, -211, -212, -219, -221, -223, -224, -235, -242, -320, -321], // the account
].flat();

const Taken = z.object({ message_id: z.string().min(1) });

const History = z.array(Taken.extend({ src: z.int(), message: z.string().optional() }));

export async function send(command: Outgoing, link: Link<Settings>): Promise<SendResult> {
  const { audience, reference } = link.settings;
  const plain = chatText(command).replaceAll("[@", `[${WORD_JOINER}@`);
  const text = reference ? `${plain}\n${referenceOf(command)}` : plain;
  requireWithin(text.length, 2000, "characters");
  const path = audience === "group" ? "/v3.0/oa/group/message" : "/v3.0/oa/message/cs";
  const body = { recipient: { [`${audience}_id`]: recipient(command) }, message: { text } };
  const answer = await call(link, path, body);
  const { reply } = answer;
  if (!reply || reply.error === 0) {
    const taken = Taken.safeParse(reply?.data).data;
    return taken ? sent(taken.message_id) : byStatus(answer);
  }
  const error = `Zalo error ${reply.error}: ${reply.message ?? ""}`;
  if (reply.error === RATE_LIMIT) return throttled(error, MINUTE_MS - (Date.now() % MINUTE_MS));
  if (reply.error === NIGHT_BAN) return throttled(error, 30 * MINUTE_MS);
  // Another worker's renewal ends the token that this one has just been given.
  if (STALE_TOKEN.includes(reply.error) && command.attempt === 1) return throttled(error);
  if (STALE_TOKEN.includes(reply.error)) return unauthorised(error);
  return REFUSALS.includes(reply.error) ? refused(error) : unknown(error);
}

/** Without a reference, the same words from another command could be taken for this one's. */
export async function lookUp(command: Outgoing, link: Link<Settings>) {
  const { audience, reference } = link.settings;
  if (!reference) return undefined;
  const id = recipient(command);
  for (let offset = 0; offset < 50; offset += 5) {
    const { reply } = await call(link, historyPath(audience, id, offset));
    const page = History.safeParse(reply?.data).data ?? [];
    const own = page.find(
      ({ src, message }) => src === 0 && message?.endsWith(referenceOf(command)),
    );
    if (own || page.length < 5) return own?.message_id;
  }
  return undefined;
}

function historyPath(audience: Settings["audience"], id: string, offset: number): string {
  if (audience === "group") {
    return `/v3.0/oa/group/conversation?group_id=${encodeURIComponent(id)}&offset=${offset}&count=5`;
  }
  const data = JSON.stringify({ user_id: id, offset, count: 5 });
  return `/v2.0/oa/conversation?data=${encodeURIComponent(data)}`;
}

function referenceOf({ id }: Outgoing): string {
  return `ref ${id.slice(0, 10)}`;
}
