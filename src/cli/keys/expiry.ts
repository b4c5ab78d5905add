import { InvalidArgumentError } from "commander";
import { parseInstant } from "../../values/instant.js";
import { parseAge } from "../db/age.js";

/** An instant, or a length of time from now. */
export function parseExpiry(text: string): Date {
  try {
    return new Date(parseInstant(text) ?? Date.now() + parseAge(text));
  } catch {
    throw new InvalidArgumentError(
      "Give a length of time, as in 90d or 12h, or a time with its offset, as in 2030-02-12T17:00+07:00.",
    );
  }
}
