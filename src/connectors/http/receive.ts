import { z } from "zod";
import { isDataObject } from "../../values/check-size.js";
import { messageOf } from "../not-sent.js";
import { pickFields, publicationFor } from "../publications.js";
import type { Incoming, Receiver, WebhookRequest } from "../receiver.js";
import { identifier, parseBy } from "../settings.js";
import { type BodyEvent, eventsOf, typeOf } from "./events.js";
import type { Settings } from "./settings.js";
import { verify } from "./verify.js";

const Post = z.object({
  sender: identifier,
  thread: identifier,
  text: z.string().nullish(),
  photos: z.array(z.string()).nullish(),
  files: z.array(z.object({ url: z.string(), name: z.string().default("") })).nullish(),
  album: identifier.or(z.literal("")).nullish(),
});

export const receiver: Receiver<Settings> = {
  verify,

  read: (request, { settings }) =>
    eventsOf(request, settings).map((one): Incoming => {
      try {
        return readEvent(one, request, settings);
      } catch (error) {
        return {
          kind: "event",
          id: one.id,
          type: "",
          content: one.content,
          fault: messageOf(error),
        };
      }
    }),
};

/** An event's `data` is what it holds. One with no type, or no `data`, is its own data. */
function readEvent(
  { id, event, content }: BodyEvent,
  request: WebhookRequest,
  settings: Settings,
): Incoming {
  if (!isDataObject(event)) throw new Error("the event is not a JSON object");
  const type = typeOf(event, settings);
  const data = type !== undefined && "data" in event ? event.data : event;
  const bound = type === "post" ? undefined : publicationFor(settings.publish, type ?? "*");
  if (bound) {
    const { message, fields } = bound;
    const declared = request.fieldsOf(message);
    const payload = fields ? pickFields(event, { message, fields }, declared) : data;
    return { kind: "message", id, message, payload, content };
  }
  if (type !== undefined && type !== "post") return { kind: "event", id, type, content };
  const { sender, thread, text, photos, files, album } = parseBy(Post, data);
  const named = files && { files: files.map(({ url, name }) => ({ source: url, name })) };
  const sources = (photos ?? []).map((source) => ({ source }));
  const post = { sender, thread, text: text ?? "", photos: sources, album: album ?? undefined };
  return { kind: "post", id, ...post, ...named };
}
