import { createHash } from "node:crypto";
import { stringify } from "safe-stable-stringify";

/** The same for equal IR, whatever the order of its keys, and after a trip through JSON. */
export function hashOf(ir: object): string {
  return createHash("sha256").update(stringify(ir)).digest("base64url");
}

export function sameIr(left: unknown, right: unknown): boolean {
  return stringify(left) === stringify(right);
}
