import { toCode } from "./code.js";
import { isDate } from "./date.js";
import { DECIMAL_DIGITS, NUMBER_DIGITS, numberToDecimal, parseDecimal } from "./decimal.js";
import { parseDuration } from "./duration.js";
import { isInstantMs, msToInstant, parseInstant } from "./instant.js";
import { Mismatch } from "./mismatch.js";
import { isStorable, normalText } from "./text.js";
import type { ScalarKind } from "./type.js";
import type { Value } from "./value.js";

/** Gives the canonical value, or throws a `Mismatch`. */
export type Decoder = (input: unknown) => Value;

export const SCALAR_DECODERS: Readonly<Record<ScalarKind, Decoder>> = {
  Text: (input) => normalText(storableText(input, "Text")),

  Code: (input) =>
    Number.isSafeInteger(input)
      ? String(input)
      : toCode(storableText(input, "a Code (a string or a safe integer)")),

  // Adding zero turns -0 into 0.
  Int: (input) =>
    typeof input === "number" && Number.isSafeInteger(input)
      ? input + 0
      : refuse(`an Int (a whole number within ±${Number.MAX_SAFE_INTEGER})`, input),

  Decimal: (input) => {
    if (typeof input === "number") {
      const expected = `a Decimal (a string, or a number of up to ${NUMBER_DIGITS} digits)`;
      return numberToDecimal(input) ?? refuse(expected, input);
    }
    return (
      (typeof input === "string" ? parseDecimal(input) : undefined) ??
      refuse(
        `a Decimal of up to ${DECIMAL_DIGITS} digits with no exponent or separators, such as "1250.5"`,
        input,
      )
    );
  },

  Bool: (input) => (typeof input === "boolean" ? input : refuse("a Bool (true or false)", input)),

  Date: (input) =>
    typeof input === "string" && isDate(input)
      ? input
      : refuse('a Date of the calendar, such as "2030-01-31"', input),

  Instant: (input) => {
    // A handler's `Date` is one instant. Which day it is depends on the zone, so it is no `Date`.
    if (input instanceof Date && isInstantMs(input.getTime())) return msToInstant(input.getTime());
    return (
      (typeof input === "string" ? parseInstant(input) : undefined) ??
      refuse('an Instant with an offset, such as "2030-01-31T17:00:00+07:00"', input)
    );
  },

  Duration: (input) =>
    (typeof input === "string" ? parseDuration(input) : undefined) ??
    refuse('a Duration in weeks, days or smaller units, such as "P1DT2H"', input),

  Evidence: (input) => storableText(input, "the id of Evidence") || refuse("an id", input),
};

function storableText(input: unknown, expected: string): string {
  if (typeof input !== "string") return refuse(expected, input);
  if (isStorable(input)) return input;
  const fault = input.includes("\0") ? "a NUL character" : "a lone surrogate";
  throw new Mismatch(`the text holds ${fault}, which cannot be stored`);
}

function refuse(expected: string, input: unknown): never {
  throw Mismatch.expected(expected, input);
}
