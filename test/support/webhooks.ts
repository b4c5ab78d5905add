import { createCipheriv, createHash, createHmac, randomBytes } from "node:crypto";

/** Those of the published vectors, where there are any. */
export const WEBHOOK_SECRETS = {
  standard: "whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw",
  stripe: "whsec_test_secret",
  zalo: "test-secret",
  telegram: "token-of-the-webhook",
  bot: "42:token-of-the-bot",
  wecom: "QDG6eK",
  wecom_key: "jWmYm7qr5nMoAUwZRjGtBxmz3KA1tkAj3ykkR6q2B2C",
};
const CORP_ID = "wx5823bf96d3bd56c7";

/** Sets a tenant's secrets for the calling suite. */
export function useSecrets(tenant, secrets = WEBHOOK_SECRETS) {
  const variables = Object.entries(secrets).map(([name, value]) => [
    `WAYBILL_SECRET__${tenant}__${name}`.toUpperCase(),
    value,
  ]);
  before(() => variables.forEach(([name, value]) => (process.env[name] = value)));
  after(() => variables.forEach(([name]) => delete process.env[name]));
}

/** Settings that receive, for a provider whose API is at `baseUrl`. */
export const RECEIVING = {
  http: () => ({ webhookSecret: "standard" }),
  stripe: (baseUrl) => ({ baseUrl, webhookSecret: "stripe" }),
  zalo: (baseUrl) => ({ baseUrl, oauthUrl: baseUrl, appId: "1001", webhookSecret: "zalo" }),
  telegram: (baseUrl) => ({ baseUrl, tokenSecret: "bot", webhookSecret: "telegram" }),
  wecom: (baseUrl) => ({
    baseUrl,
    corpId: CORP_ID,
    webhookSecret: "wecom",
    aesKeySecret: "wecom_key",
  }),
};

const bytesOf = (content) =>
  Buffer.from(
    typeof content === "string" || content instanceof Uint8Array
      ? content
      : JSON.stringify(content),
  );
const webhook = (body, headers, query = {}) => ({ method: "POST", headers, query, body });
const seconds = (at) => String(Math.floor(at / 1000));

/** Each makes a request as its provider does, from an event, its text or its bytes. */
export const SIGN = {
  http(content, { at = Date.now(), id = "msg_1" } = {}) {
    const body = bytesOf(content);
    const key = Buffer.from(WEBHOOK_SECRETS.standard.slice("whsec_".length), "base64");
    const mac = createHmac("sha256", key)
      .update(`${id}.${seconds(at)}.`)
      .update(body);
    return webhook(body, {
      "webhook-id": id,
      "webhook-timestamp": seconds(at),
      "webhook-signature": `v1,b2xkZXIga2V5 v1,${mac.digest("base64")}`,
    });
  },
  stripe(content, { at = Date.now() } = {}) {
    const body = bytesOf(content);
    const mac = createHmac("sha256", WEBHOOK_SECRETS.stripe)
      .update(`${seconds(at)}.`)
      .update(body);
    return webhook(body, {
      "stripe-signature": `t=${seconds(at)},v1=00,v1=${mac.digest("hex")},v0=00`,
    });
  },
  zalo(event, { at = Date.now() } = {}) {
    const body = bytesOf({ app_id: "1001", ...event, timestamp: String(at) });
    const mac = createHash("sha256").update(`1001${body.toString()}${at}${WEBHOOK_SECRETS.zalo}`);
    return webhook(body, { "x-zevent-signature": `mac=${mac.digest("hex")}` });
  },
  telegram: (content) =>
    webhook(bytesOf(content), { "x-telegram-bot-api-secret-token": WEBHOOK_SECRETS.telegram }),
  wecom(xml, { at = Date.now(), corpId = CORP_ID, method = "POST" } = {}) {
    const sealed = seal(bytesOf(xml), corpId);
    const query: Record<string, string> = { timestamp: seconds(at), nonce: "7" };
    const signed = [WEBHOOK_SECRETS.wecom, query.timestamp, query.nonce, sealed].sort().join("");
    query.msg_signature = createHash("sha1").update(signed).digest("hex");
    if (method === "GET")
      return { ...webhook(Buffer.alloc(0), {}, { ...query, echostr: sealed }), method };
    return webhook(bytesOf(wecomXml({ ToUserName: corpId, Encrypt: sealed })), {}, query);
  },
};

export function wecomXml(fields) {
  const tags = Object.entries(fields).map(
    ([name, text]) => `<${name}><![CDATA[${String(text)}]]></${name}>`,
  );
  return `<xml>${tags.join("\n")}</xml>`;
}

function seal(message, corpId) {
  const length = Buffer.alloc(4);
  length.writeUInt32BE(message.length);
  const plain = Buffer.concat([randomBytes(16), length, message, Buffer.from(corpId)]);
  const padding = 32 - (plain.length % 32);
  const key = Buffer.from(`${WEBHOOK_SECRETS.wecom_key}=`, "base64");
  const cipher = createCipheriv("aes-256-cbc", key, key.subarray(0, 16)).setAutoPadding(false);
  const parts = [
    cipher.update(plain),
    cipher.update(Buffer.alloc(padding, padding)),
    cipher.final(),
  ];
  return Buffer.concat(parts).toString("base64");
}

/** What each chat sends when `ann` writes a text. Its thread is `ann` too. */
export const SAYS = {
  http: (text) => ({ type: "post", data: { sender: "ann", thread: "ann", text } }),
  zalo: (text) => ({
    event_name: "user_send_text",
    sender: { id: "ann" },
    recipient: { id: "oa" },
    message: { msg_id: "1", text },
  }),
  telegram: (text) => ({
    update_id: 1,
    message: { chat: { id: "ann" }, from: { id: "ann" }, text },
  }),
  wecom: (text) => wecomXml({ FromUserName: "ann", MsgType: "text", MsgId: "1", Content: text }),
};

/** Sends one to a server. */
export async function sendWebhook(url, { method, headers, query, body }) {
  const response = await fetch(`${url}?${String(new URLSearchParams(query))}`, {
    method,
    headers: { "content-type": "application/json", ...headers },
    ...(method === "POST" && { body }),
  });
  return { status: response.status, text: await response.text() };
}

/** Each post that is routed becomes a `Heard` of one case, in order. */
export const CHATS = `
case LOG key id { id: Text }
message Heard for LOG { id: Text, text: Text, photos: [Evidence], thread: Text, late: Bool }
message Paid for LOG { id: Text, amount: Decimal }
role DESK { owner "desk-lead" }
channel CHAT(text: Text) { }
channel ALBUMS(text: Text) { album 1s }
channel PAYMENTS(amount: Decimal) { }
${["CHAT", "ALBUMS"]
  .map(
    (channel) => `router ${channel}_ROUTER for ${channel} as post owner DESK {
  rule all { publish Heard(id: "log", text: post.text, photos: post.photos, thread: post.thread, late: post.late) }
}`,
  )
  .join("\n")}`;
