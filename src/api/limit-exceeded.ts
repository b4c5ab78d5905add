import { limitName, type Limits } from "../values/limits.js";
import { Refusal } from "../values/refusal.js";

/** `what` is counted by the limit, as in "items in a page". */
export function limitExceeded(limits: Limits, limit: keyof Limits, what: string): Refusal {
  return new Refusal("LIMIT_EXCEEDED", `more than ${limits[limit]} ${what} (${limitName(limit)})`);
}
