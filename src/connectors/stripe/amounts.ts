import Big from "big.js";
import { DECIMAL_PATTERN } from "../../values/decimal.js";
import { quote } from "../../values/text.js";
import { NotSent } from "../not-sent.js";

const NO_DECIMALS = "BIF CLP DJF GNF JPY KMF KRW MGA PYG RWF VND VUV XAF XOF XPF".split(" ");
const THREE_DECIMALS = "BHD JOD KWD OMR TND".split(" ");

/** How many decimal places Stripe's integer amounts stand for. */
export function decimalsOf(currency: string): number {
  const code = currency.toUpperCase();
  return NO_DECIMALS.includes(code) ? 0 : THREE_DECIMALS.includes(code) ? 3 : 2;
}

/** Nothing is rounded: an amount that the currency cannot hold is refused. */
export function inMinorUnits(amount: string, currency: string): string {
  const code = currency.toUpperCase();
  if (!Intl.supportedValuesOf("currency").includes(code)) {
    throw new NotSent(`${quote(currency)} is not a currency`, "never");
  }
  if (code === "UGX") {
    throw new NotSent(
      "UGX is not sent: Stripe documents it both with decimals and without",
      "never",
    );
  }
  if (!DECIMAL_PATTERN.test(amount) || amount.startsWith("+") || new Big(amount).lte(0)) {
    throw new NotSent(`the amount ${quote(amount)} is not a number above zero`, "never");
  }
  const exact = new Big(amount);
  // The króna has no fractions, yet Stripe counts it in hundredths.
  const places = code === "ISK" ? 0 : decimalsOf(code);
  if (!exact.round(places).eq(exact)) {
    throw new NotSent(`${amount} has more decimal places than the ${places} of ${code}`, "never");
  }
  return exact.times(10 ** decimalsOf(code)).toFixed();
}
