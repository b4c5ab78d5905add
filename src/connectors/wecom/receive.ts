import { json } from "node:stream/consumers";
import { XMLParser } from "fast-xml-parser";
import { z } from "zod";
import { withToken } from "../answers.js";
import type { HttpStream, Link } from "../connector.js";
import { NoPhoto } from "../no-photo.js";
import type { Receiver, WebhookRequest } from "../receiver.js";
import { parseBy } from "../settings.js";
import { requireRecent, requireSignature, single, webhookSecret } from "../signatures.js";
import { signatureOf, unseal } from "./envelope.js";
import type { Settings } from "./settings.js";
import { STALE_TOKEN, tokenSource } from "./token.js";

/** WeCom names no window. Its retries come within seconds. */
const REPLAY_SECONDS = 60 * 60;
/** Many times the longest message. */
const ENVELOPE_BYTES = 128 * 1024;
/** Busy, too many calls, and too many at once. */
const PASSING = [-1, 45009, 45033];

const Envelope = z.object({ Encrypt: z.string() });
const Event = z.object({ MsgType: z.string(), Event: z.string().optional() });
const Sent = z.object({ MsgId: z.string().min(1), FromUserName: z.string().min(1) });
const Text = z.object({ Content: z.string() });
const Image = z.object({ PicUrl: z.string(), MediaId: z.string() });
const Failure = z.object({ errcode: z.int(), errmsg: z.string() });

/** Values stay text: a `MsgId` is too large for a number. */
const parser = new XMLParser({ parseTagValue: false, trimValues: false });

export const receiver: Receiver<Settings> = {
  async verify(request, link) {
    const token = await webhookSecret(link);
    const { query } = request;
    const timestamp = single(query, "timestamp");
    const expected = signatureOf(token, timestamp, single(query, "nonce"), sealedIn(request));
    requireSignature(expected, [single(query, "msg_signature")]);
    requireRecent(request, Number(timestamp) * 1000, REPLAY_SECONDS);
    await open(request, link);
  },

  greet: open,

  async read(request, link) {
    const content = await open(request, link);
    const message = fieldsOf(content);
    const { MsgType: type, Event: event } = parseBy(Event, message);
    // The envelope differs at each retry, so such an event is known by what is inside it.
    if (type !== "text" && type !== "image") return { kind: "event", type: event ?? type, content };
    const { MsgId: id, FromUserName: sender } = parseBy(Sent, message);
    const post = { kind: "post", id, sender, thread: sender } as const;
    if (type === "text") return { ...post, text: parseBy(Text, message).Content, photos: [] };
    const { MediaId, PicUrl } = parseBy(Image, message);
    return { ...post, text: "", photos: [{ source: link.settings.corpSecret ? MediaId : PicUrl }] };
  },

  async download({ source }, link) {
    if (!link.settings.corpSecret) return link.stream({ url: source });
    const answer = await withToken(
      link,
      await tokenSource(link),
      (token) => getMedia(link, token, source),
      (it) => "errcode" in it && STALE_TOKEN.includes(it.errcode),
    );
    if (!("errcode" in answer)) return answer;
    const { errcode, errmsg } = answer;
    throw new NoPhoto(`WeCom error ${errcode}: ${errmsg}`, PASSING.includes(errcode));
  },
};

function sealedIn({ method, query, body }: WebhookRequest): string {
  // A plus that the sender has not escaped arrives as a space.
  if (method === "GET") return single(query, "echostr").replaceAll(" ", "+");
  // This is parsed before anything is known of the sender, so it must be cheap to parse.
  if (body.length > ENVELOPE_BYTES) throw new Error(`the body is over ${ENVELOPE_BYTES} bytes`);
  const xml = new TextDecoder().decode(body);
  if (xml.includes("<!DOCTYPE")) throw new Error("the body has a DOCTYPE");
  return parseBy(Envelope, fieldsOf(xml)).Encrypt;
}

async function open(request: WebhookRequest, link: Link<Settings>): Promise<string> {
  const { aesKeySecret = "", corpId = "" } = link.settings;
  return unseal(sealedIn(request), await link.secret(aesKeySecret), corpId);
}

function fieldsOf(xml: string): unknown {
  return (parser.parse(xml) as { xml?: unknown }).xml;
}

/** A failure comes with HTTP 200, as JSON in place of the file. */
async function getMedia(
  link: Link<Settings>,
  token: string,
  id: string,
): Promise<HttpStream | z.output<typeof Failure>> {
  const query = String(new URLSearchParams({ access_token: token, media_id: id }));
  const answer = await link.stream({ url: `${link.settings.baseUrl}/cgi-bin/media/get?${query}` });
  const isText = /^(application\/json|text\/plain)/.test(String(answer.headers["content-type"]));
  return isText ? parseBy(Failure, await json(answer.body)) : answer;
}
