import { createHash, timingSafeEqual } from "node:crypto";
import type { Link } from "./connector.js";
import type { WebhookRequest } from "./receiver.js";

/** Throws if the binding names none, so that it accepts nothing. */
export async function webhookSecret(link: Link<{ webhookSecret?: string | undefined }>) {
  const name = link.settings.webhookSecret;
  if (name === undefined) throw new Error("the binding has no webhookSecret");
  return link.secret(name);
}

/** A header or a parameter of the query. */
export function single(values: WebhookRequest["headers"], name: string): string {
  const value = values[name];
  if (typeof value === "string" && value !== "") return value;
  throw new Error(`expected one ${name}`);
}

/** Hashes are compared, so the time taken tells nothing of the content or of the length. */
export function requireSignature(expected: string, given: readonly string[]): void {
  const hash = (text: string) => createHash("sha256").update(text).digest();
  const wanted = hash(expected);
  if (given.some((signature) => timingSafeEqual(hash(signature), wanted))) return;
  throw new Error("the signature does not match");
}

export function requireRecent({ now }: WebhookRequest, signedAt: number, seconds: number): void {
  if (Math.abs(now - signedAt) <= seconds * 1000) return;
  throw new Error(`its timestamp is not within ${seconds} s of this server's time`);
}
