import { Refusal } from "../../values/refusal.js";
import type { Type } from "../../values/type.js";
import type { Value } from "../../values/value.js";
import type { LinkedRelease } from "../outcome.js";
import type { Time } from "../rows.js";

/** Why a stored value does not fit its type, if it does not. */
export function problemOf({ linked }: LinkedRelease, type: Type, value: Value, now: Time) {
  try {
    linked.decodeStored(type, linked.conform(type, value), now);
    return undefined;
  } catch (error) {
    if (error instanceof Refusal) return error.message;
    throw error;
  }
}
