import Big from "big.js";
import { DECIMAL_DIGITS, DECIMAL_EXPONENT, NUMBER_DIGITS, numberToDecimal } from "./decimal.js";

/*
 * `JSON.parse` rounds a long number without a word. Here such a number is read as the text of its
 * digits, which a `Decimal`, a `Code` or an id takes exactly, and an `Int` refuses.
 */

/** Says whether a long number that was read without loss may stay a number. */
type NumberTest = (number: number) => boolean;

const fitsDecimal: NumberTest = (number) => numberToDecimal(number) !== undefined;

/** Most JSON has no such number, and is left to `JSON.parse` alone. */
const MAY_LOSE_DIGITS = /(?:^|[:,[])\s*-?(?:[\d.]{16}|[\d.]+[eE][+-]?\d{3})/;
/** Escapes and quotes are matched only to tell what is inside a string. `1e999` has five signs. */
const TOKEN = /\\.|"|[-\d][-+.\deE]{4}[-+.\deE]*/g;
const NUMBER = /^-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?$/;
const ZERO = /^-?[0.]+(?:[eE]|$)/;

export function parseExactJson(json: string, staysNumber = fitsDecimal): unknown {
  return JSON.parse(quoteLongNumbers(json, staysNumber));
}

/** For JSON that a library will parse. */
export function quoteLongNumbers(json: string, staysNumber = fitsDecimal): string {
  if (!MAY_LOSE_DIGITS.test(json)) return json;
  const pieces: string[] = [];
  let copiedUpTo = 0;
  let isInString = false;
  for (const { 0: token, index } of json.matchAll(TOKEN)) {
    if (token === '"') isInString = !isInString;
    if (isInString || !NUMBER.test(token)) continue;
    const value = exactNumber(token, staysNumber);
    if (typeof value === "number") continue;
    pieces.push(`${json.slice(copiedUpTo, index)}"${value}"`);
    copiedUpTo = index + token.length;
  }
  return pieces.join("") + json.slice(copiedUpTo);
}

/** A number as JSON or GraphQL writes it. */
export function exactNumber(written: string, staysNumber = fitsDecimal): number | string {
  const number = Number(written);
  // Near the ends of its range a double has fewer digits, and past them it is zero or infinite.
  const isInRange = Math.abs(number) > 1e-300 && Math.abs(number) < 1e300;
  if (!isInRange) return ZERO.test(written) ? 0 : written;
  if (written.length <= NUMBER_DIGITS) return number;
  if (written.length > 2 * DECIMAL_EXPONENT) return written;
  const exact = new Big(written);
  if (exact.eq(number) && staysNumber(number)) return number;
  // Spelt out, a few bytes could become hundreds.
  return Math.abs(exact.e) > DECIMAL_DIGITS ? written : exact.toFixed();
}
