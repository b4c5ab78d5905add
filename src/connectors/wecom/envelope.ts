import { createDecipheriv, createHash } from "node:crypto";

const RANDOM_BYTES = 16;
const MESSAGE_START = RANDOM_BYTES + 4;

export function signatureOf(token: string, timestamp: string, nonce: string, sealed: string) {
  const text = [token, timestamp, nonce, sealed].sort().join("");
  return createHash("sha1").update(text).digest("hex");
}

/** The plain text is random bytes, the message's length, the message, and who it is for. */
export function unseal(sealed: string, encodingKey: string, corpId: string): string {
  const key = Buffer.from(encodingKey, "base64");
  // It is padded to 32 bytes, which Node's own unpadding refuses.
  const cipher = createDecipheriv("aes-256-cbc", key, key.subarray(0, 16)).setAutoPadding(false);
  const padded = Buffer.concat([cipher.update(sealed, "base64"), cipher.final()]);
  const plain = padded.subarray(0, -padded.readUInt8(padded.length - 1));
  const end = MESSAGE_START + plain.readUInt32BE(RANDOM_BYTES);
  if (plain.toString("utf8", end) === corpId) return plain.toString("utf8", MESSAGE_START, end);
  throw new Error("it is for another corpId, or under another EncodingAESKey");
}
