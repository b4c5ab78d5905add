import { createHash } from "node:crypto";
import { canonicalJson } from "../values/canonical-json.js";

/** The same for equal IR, whatever the order of its keys, and after a trip through JSON. */
export function hashOf(ir: object): string {
  return createHash("sha256").update(canonicalJson(ir)).digest("base64url");
}

export function sameIr(left: unknown, right: unknown): boolean {
  return canonicalJson(left) === canonicalJson(right);
}
