import { Webhook } from "standardwebhooks";
import { z } from "zod";
import { isDataObject } from "../../values/check-size.js";
import { pickFields, publicationFor } from "../publications.js";
import type { Receiver } from "../receiver.js";
import { identifier, parseBy } from "../settings.js";
import { requireRecent, requireSignature, single, webhookSecret } from "../signatures.js";
import { jsonOf } from "../webhook-body.js";
import type { Settings } from "./settings.js";

const REPLAY_SECONDS = 300;

const Post = z.object({
  sender: identifier,
  thread: identifier,
  text: z.string().nullish(),
  photos: z.array(z.string()).nullish(),
  files: z.array(z.object({ url: z.string(), name: z.string().default("") })).nullish(),
  album: identifier.or(z.literal("")).nullish(),
});

/** Standard Webhooks. An event is `{type, data}`; a body with no `type` is its own data. */
export const receiver: Receiver<Settings> = {
  async verify(request, link) {
    const { headers, body } = request;
    const signedAt = Number(single(headers, "webhook-timestamp")) * 1000;
    // The library's own check reads the machine's clock, and not the database's.
    const signer = new Webhook(await webhookSecret(link));
    const expected = signer.sign(single(headers, "webhook-id"), new Date(signedAt), body);
    requireSignature(expected, single(headers, "webhook-signature").split(" "));
    requireRecent(request, signedAt, REPLAY_SECONDS);
  },

  read(request, { settings }) {
    const id = single(request.headers, "webhook-id");
    const event = jsonOf(request);
    if (!isDataObject(event)) throw new Error("the body is not a JSON object");
    const type = typeof event.type === "string" ? event.type : undefined;
    const data = type !== undefined && "data" in event ? event.data : event;
    const bound = type === "post" ? undefined : publicationFor(settings.publish, type ?? "*");
    if (bound) {
      const { message, fields } = bound;
      const declared = request.fieldsOf(message);
      const payload = fields ? pickFields(event, { message, fields }, declared) : data;
      return { kind: "message", id, message, payload };
    }
    if (type !== undefined && type !== "post") return { kind: "event", id, type };
    const { sender, thread, text, photos, files, album } = parseBy(Post, data);
    const named = files && { files: files.map(({ url, name }) => ({ source: url, name })) };
    const sources = (photos ?? []).map((source) => ({ source }));
    const post = { sender, thread, text: text ?? "", photos: sources, album: album ?? undefined };
    return { kind: "post", id, ...post, ...named };
  },
};
