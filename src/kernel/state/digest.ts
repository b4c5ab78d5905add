import { hash } from "node:crypto";
import { canonicalJson } from "../../values/canonical-json.js";
import type { Value } from "../../values/value.js";

export function sha256(text: string): string {
  return hash("sha256", text);
}

export function hashOfValue(value: Value): string {
  return sha256(canonicalJson(value));
}

/** A name that cannot be guessed without the secret, and is the same for the same parts. */
export function derive(secret: string, ...parts: readonly (string | number)[]): string {
  return sha256(secret + JSON.stringify(parts)).slice(0, 32);
}
