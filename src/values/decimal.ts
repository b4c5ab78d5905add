import Big from "big.js";

export const DECIMAL_DIGITS = 34;
/** A decimal is written out in full, so its exponent bounds its length. */
export const DECIMAL_EXPONENT = 1000;
/** Any decimal of this many digits survives being read as a JSON number. */
export const NUMBER_DIGITS = 15;

export const DECIMAL_PATTERN = /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)$/;
const SHORT_AND_CANONICAL = /^(?:0|-?[1-9]\d{0,16}(?:\.\d{0,16}[1-9])?)$/;

/** The canonical form, or undefined if a `Decimal` cannot hold the number exactly. */
export function formatDecimal(number: Big): string | undefined {
  const fits = number.c.length <= DECIMAL_DIGITS && Math.abs(number.e) <= DECIMAL_EXPONENT;
  return fits ? number.toFixed() : undefined;
}

/** Takes digits with an optional sign and point, and no exponent or separators. */
export function parseDecimal(text: string): string | undefined {
  if (SHORT_AND_CANONICAL.test(text)) return text;
  if (text.length > 2 * DECIMAL_EXPONENT || !DECIMAL_PATTERN.test(text)) return undefined;
  return formatDecimal(new Big(text.startsWith("+") ? text.slice(1) : text));
}

/** Undefined if the number may be what rounding left of another, as `0.1 + 0.2` is. */
export function numberToDecimal(number: number): string | undefined {
  if (Number.isSafeInteger(number)) return String(number);
  if (Number.isInteger(number) || !Number.isFinite(number)) return undefined;
  const exact = new Big(number);
  return exact.c.length <= NUMBER_DIGITS ? formatDecimal(exact) : undefined;
}

/** Canonical decimals of one sign and one whole length are in the order of their text. */
export function compareDecimals(left: string, right: string): number {
  if (left === right) return 0;
  const sign = left.startsWith("-") ? -1 : 1;
  if (right.startsWith("-") !== sign < 0) return sign;
  return sign * (wholeLength(left) - wholeLength(right) || (left < right ? -1 : 1));
}

function wholeLength(decimal: string): number {
  const point = decimal.indexOf(".");
  return point < 0 ? decimal.length : point;
}
