import { z } from "zod";
import type { NamedFile, Photo, Receiver } from "../receiver.js";
import { identifier, parseBy } from "../settings.js";
import { requireSignature, single, webhookSecret } from "../signatures.js";
import { jsonOf } from "../webhook-body.js";
import { NoPhoto } from "../no-photo.js";
import type { Settings } from "./settings.js";

const Party = z.object({ id: identifier });

const File = z
  .object({
    file_id: z.string(),
    file_name: z.string().default(""),
    mime_type: z.string().optional(),
  })
  .optional();

const Message = z.object({
  chat: Party,
  from: Party.optional(),
  sender_chat: Party.optional(),
  text: z.string().optional(),
  caption: z.string().optional(),
  /** A reply in an ordinary group has one too, and that is no topic. */
  message_thread_id: identifier.optional(),
  is_topic_message: z.boolean().optional(),
  media_group_id: identifier.optional(),
  /** The sizes of one photo. */
  photo: z.array(z.object({ file_id: z.string(), width: z.number() })).default([]),
  document: File,
  video: File,
  video_note: File,
  audio: File,
  voice: File,
});

const Update = z.looseObject({
  update_id: identifier,
  message: Message.optional(),
  channel_post: Message.optional(),
});

const Found = z.object({ result: z.object({ file_path: z.string() }) });
const Failure = z.object({ description: z.string() });

export const receiver: Receiver<Settings> = {
  /** Telegram signs nothing and gives no time: it repeats the token that `setWebhook` was given. */
  async verify({ headers }, link) {
    const given = single(headers, "x-telegram-bot-api-secret-token");
    requireSignature(await webhookSecret(link), [given]);
  },

  read(request) {
    const { update_id: id, ...update } = parseBy(Update, jsonOf(request));
    const message = update.message ?? update.channel_post;
    const text = message?.text ?? message?.caption ?? "";
    const photos = message ? photosOf(message) : [];
    const files = message && photos.length === 0 ? filesOf(message) : undefined;
    if (!message || (text === "" && photos.length === 0 && !files)) {
      return { kind: "event", id, type: Object.keys(update).join(", ") };
    }
    // For someone who writes in a chat's name, `from` is a stand-in that they all share.
    const { chat, sender_chat: sender = message.from ?? chat, media_group_id: album } = message;
    const topic = message.is_topic_message && message.message_thread_id;
    return {
      kind: "post",
      id,
      sender: sender.id,
      thread: topic ? `${chat.id}/${topic}` : chat.id,
      text,
      photos,
      ...(files && { files }),
      album,
    };
  },

  async download({ source }, link) {
    const { baseUrl, tokenSecret } = link.settings;
    const bot = `bot${await link.secret(tokenSecret)}`;
    const url = `${baseUrl}/${bot}/getFile`;
    const answer = await link.request({ url, json: { file_id: source } });
    const path = Found.safeParse(answer.json).data?.result.file_path;
    if (path) return link.stream({ url: `${baseUrl}/file/${bot}/${path}` });
    throw NoPhoto.from(answer, Failure.safeParse(answer.json).data?.description);
  },
};

/** A message has at most one. */
function filesOf(message: z.output<typeof Message>): NamedFile[] | undefined {
  const file =
    message.document ?? message.video ?? message.video_note ?? message.audio ?? message.voice;
  return file && [{ source: file.file_id, name: file.file_name, mediaType: file.mime_type }];
}

/** Telegram makes a JPEG of each photo. One that is sent as a file keeps its type. */
function photosOf({ photo, document }: z.output<typeof Message>): Photo[] {
  const largest = photo.toSorted((a, b) => a.width - b.width).at(-1);
  if (largest) return [{ source: largest.file_id, mediaType: "image/jpeg" }];
  if (!document?.mime_type?.startsWith("image/")) return [];
  return [{ source: document.file_id, mediaType: document.mime_type }];
}
