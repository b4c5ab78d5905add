import { createHash } from "node:crypto";
import { z } from "zod";
import type { Receiver } from "../receiver.js";
import { identifier, parseBy } from "../settings.js";
import { requireRecent, requireSignature, single, webhookSecret } from "../signatures.js";
import { jsonOf } from "../webhook-body.js";
import type { Settings } from "./settings.js";

/** A redelivery keeps its first timestamp, and is reported to come as much as 12 hours later. */
const REPLAY_SECONDS = 24 * 60 * 60;
/** The account's own messages come back as `oa_send_…`, and must never be taken for input. */
const POST_EVENT = /^user_send_(group_)?(text|image|link|file|audio|video)$/;
const FILE_TYPES = new Set(["file", "audio", "video"]);

const Stamped = z.object({ timestamp: identifier });
const Event = z.object({ event_name: z.string() });
const Party = z.object({ id: identifier });
const Attachment = z.object({ type: z.string(), payload: z.unknown().optional() });
const Image = z.object({ url: z.string() });
const File = Image.extend({ name: z.string().default("") });

const Post = z.object({
  sender: Party,
  recipient: Party,
  message: z.object({
    msg_id: identifier.optional(),
    message_id: identifier.optional(),
    text: z.string().nullish(),
    attachments: z.array(Attachment).nullish(),
  }),
});

export const receiver: Receiver<Settings> = {
  async verify(request, link) {
    const key = await webhookSecret(link);
    const given = single(request.headers, "x-zevent-signature").replace(/^mac ?= ?/, "");
    const { timestamp } = parseBy(Stamped, jsonOf(request));
    const hash = createHash("sha256").update(link.settings.appId).update(request.body);
    requireSignature(hash.update(timestamp + key).digest("hex"), [given]);
    requireRecent(request, Number(timestamp), REPLAY_SECONDS);
  },

  read(request) {
    const event = jsonOf(request);
    const { event_name: type } = parseBy(Event, event);
    if (!POST_EVENT.test(type)) return { kind: "event", type };
    const { sender, recipient, message } = parseBy(Post, event);
    const id = message.msg_id ?? message.message_id;
    if (id === undefined) throw new Error("its message has no id");
    const photos = (message.attachments ?? [])
      .filter((attachment) => attachment.type === "image")
      .map(({ payload }) => ({ source: parseBy(Image, payload).url }));
    const files = (message.attachments ?? [])
      .filter((attachment) => FILE_TYPES.has(attachment.type))
      .map(({ payload }) => parseBy(File, payload))
      .map(({ url, name }) => ({ source: url, name }));
    const thread = type.includes("_group_") ? recipient.id : sender.id;
    return {
      kind: "post",
      id,
      sender: sender.id,
      thread,
      text: message.text ?? "",
      photos,
      ...(files.length > 0 && { files }),
    };
  },
};
