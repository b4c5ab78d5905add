import { normalText, quote } from "../../values/text.js";
import { EvaluationError } from "../evaluation-error.js";
import type { Meter } from "../meter.js";
import { preparing } from "./prepared.js";

const FORMAT_STEPS = 100;
const LONGEST_LOCALE = 100;

interface Style {
  /** Always writes a fraction, so that it shows where one goes. */
  readonly format: Intl.NumberFormat;
  readonly leastPlaces: number;
  /** From 0 to 9, in the locale's script. */
  readonly digits: readonly string[];
}

/**
 * Writes every digit of a canonical decimal. Intl rounds a long fraction and takes a huge decimal
 * for infinity, so it is given only the whole part, as a BigInt.
 */
export function formatNumber(
  decimal: string,
  currency: string | undefined,
  locale: string,
  meter: Meter,
): string {
  if (currency !== undefined && !/^[A-Za-z]{3}$/.test(currency)) {
    throw new EvaluationError(`${quote(currency)} is not an ISO 4217 currency, such as "USD"`);
  }
  const { format, leastPlaces, digits } = styleOf(`${currency ?? ""} ${locale}`, meter);
  meter.spend(FORMAT_STEPS + 8 * decimal.length);
  const [whole = "", places = ""] = decimal.split(".");
  const fraction = places.padEnd(leastPlaces, "0").replace(/\d/g, (digit) => digits[+digit]!);
  const parts = format.formatToParts(whole === "-0" ? -0 : BigInt(whole)).map(({ type, value }) => {
    if (type === "fraction") return fraction;
    return type === "decimal" && fraction === "" ? "" : value;
  });
  return normalText(parts.join(""));
}

const styleOf = preparing(
  (key): Style => {
    const space = key.indexOf(" ");
    const [currency, locale] = [key.slice(0, space), key.slice(space + 1)];
    if (!isKnown(locale)) {
      throw new EvaluationError(`${quote(locale)} is not a known locale, such as "vi-VN"`);
    }
    const options: Intl.NumberFormatOptions = currency ? { style: "currency", currency } : {};
    const usual = new Intl.NumberFormat(locale, options).resolvedOptions();
    const format = new Intl.NumberFormat(locale, { ...options, minimumFractionDigits: 1 });
    const digits = Array.from(
      { length: 10 },
      (_, digit) => format.formatToParts(digit).find(({ type }) => type === "integer")!.value,
    );
    return { format, leastPlaces: usual.minimumFractionDigits ?? 0, digits };
  },
  () => 10_000,
);

/** For one that it does not know, Intl would use the machine's own. */
function isKnown(locale: string): boolean {
  if (locale.length > LONGEST_LOCALE) return false;
  try {
    return Intl.NumberFormat.supportedLocalesOf(locale).length > 0;
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    return false;
  }
}
