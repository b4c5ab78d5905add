import { hash } from "node:crypto";

export function sha256(text: string): string {
  return hash("sha256", text);
}

/** A name that cannot be guessed without the secret, and is the same for the same parts. */
export function derive(secret: string, ...parts: readonly (string | number)[]): string {
  return sha256(secret + JSON.stringify(parts)).slice(0, 32);
}
