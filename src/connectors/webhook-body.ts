import { parseExactJson } from "../values/exact-json.js";
import type { WebhookRequest } from "./receiver.js";

export function jsonOf({ body }: WebhookRequest): unknown {
  return parseExactJson(new TextDecoder().decode(body));
}
