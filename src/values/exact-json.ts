import Big from "big.js";
import { DECIMAL_DIGITS, numberToDecimal } from "./decimal.js";

/*
 * `JSON.parse` rounds a long number without a word. Here such a number is read as the text of its
 * digits, which a `Decimal`, a `Code` or an id takes exactly, and an `Int` refuses.
 */

/** Says whether a number that was read without loss may stay a number. */
type NumberTest = (number: number) => boolean;

const isShort: NumberTest = (number) => numberToDecimal(number) !== undefined;

/** Most JSON has no long number, and is left to `JSON.parse` alone. */
const MAY_HAVE_LONG_NUMBER = /(?:^|[:,[])\s*-?(?:[\d.]{16}|[\d.]+[eE])/;
/** Escapes and quotes are matched only to tell what is inside a string. */
const TOKEN = /\\.|"|-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?/g;
const LONGEST_NUMBER = 2000;

export function parseExactJson(json: string, staysNumber = isShort): unknown {
  return JSON.parse(quoteLongNumbers(json, staysNumber));
}

/** For JSON that a library will parse. */
export function quoteLongNumbers(json: string, staysNumber = isShort): string {
  if (!MAY_HAVE_LONG_NUMBER.test(json)) return json;
  let quoted = "";
  let copiedUpTo = 0;
  let isInString = false;
  for (const { 0: token, index } of json.matchAll(TOKEN)) {
    if (token === '"') isInString = !isInString;
    if (isInString || token === '"' || token.startsWith("\\")) continue;
    const value = exactNumber(token, staysNumber);
    if (typeof value === "number") continue;
    quoted += `${json.slice(copiedUpTo, index)}"${value}"`;
    copiedUpTo = index + token.length;
  }
  return quoted + json.slice(copiedUpTo);
}

/** A number as JSON or GraphQL writes it. */
export function exactNumber(written: string, staysNumber = isShort): number | string {
  if (written.length < 16 && !/e/i.test(written)) return Number(written);
  if (written.length > LONGEST_NUMBER) return written;
  const exact = new Big(written);
  // Spelt out, a few bytes could become a thousand.
  if (Math.abs(exact.e) > DECIMAL_DIGITS) return written;
  const number = Number(written);
  return exact.eq(number) && staysNumber(number) ? number : exact.toFixed();
}
