import { isSafeNumber, parse } from "lossless-json";
import type { WebhookRequest } from "./receiver.js";

/** A number that a double would change is kept as its text. */
export function jsonOf({ body }: WebhookRequest): unknown {
  return parse(new TextDecoder().decode(body), null, (digits) =>
    isSafeNumber(digits) ? Number(digits) : digits,
  );
}
