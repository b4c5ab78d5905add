import { createHmac } from "node:crypto";
import { Webhook } from "standardwebhooks";
import type { Link } from "../connector.js";
import type { WebhookRequest } from "../receiver.js";
import { requireRecent, requireSignature, single, webhookSecret } from "../signatures.js";
import type { Settings } from "./settings.js";

const REPLAY_SECONDS = 300;

export async function verify(request: WebhookRequest, link: Link<Settings>): Promise<void> {
  const { headers, body } = request;
  const { webhookAuth, webhookHeader, webhookKeyEncoding } = link.settings;
  const secret = await webhookSecret(link);
  const header = (usual: string) => single(headers, webhookHeader?.toLowerCase() ?? usual);
  switch (webhookAuth) {
    case "bearer":
      return requireSignature(secret, [header("authorization").replace(/^bearer +/i, "")]);
    case "hmac": {
      const key = Buffer.from(secret, webhookKeyEncoding);
      // Text that is not in the encoding gives a key that anyone could guess.
      if (key.length < secret.length / 3)
        throw new Error(`the secret is not ${webhookKeyEncoding}`);
      const given = header("notification-signature").toLowerCase();
      const expected = createHmac("sha256", key).update(body).digest("hex");
      return requireSignature(expected, [given.replace(/^sha256=/, "")]);
    }
    case "standard": {
      const signedAt = Number(single(headers, "webhook-timestamp")) * 1000;
      // The library's own check reads the machine's clock, and not the database's.
      const signer = new Webhook(secret);
      const expected = signer.sign(single(headers, "webhook-id"), new Date(signedAt), body);
      requireSignature(expected, single(headers, "webhook-signature").split(" "));
      return requireRecent(request, signedAt, REPLAY_SECONDS);
    }
  }
}
