import Big from "big.js";
import { DECIMAL_DIGITS, formatDecimal } from "../../values/decimal.js";
import { type Notation, Unreadable } from "./notation.js";

/** Thousands are grouped in threes, or as in India, and by one and the same sign. */
function pattern(mark: string, groupers: string): RegExp {
  const grouped = String.raw`[1-9]\d{0,2}(?<by>[${groupers} '’])(?:(?:\d{3}\k<by>)*|(?:\d\d\k<by>)+)\d{3}`;
  return new RegExp(
    String.raw`^(?=\D?\d)(?<whole>\d*|${grouped})(?:[${mark}](?<fraction>\d*))?(?:e(?<exponent>[+-]?\d{1,4}))?$`,
    "i",
  );
}

const PATTERNS = { point: pattern(".", ","), comma: pattern(",", ".") };
/** A spreadsheet saves 123456789012 as 1.23457E+11. */
const ROUNDED_FROM_EXPONENT = 11;
const CURRENCY = /^([-+(]?) ?\p{Sc} ?| ?\p{Sc}(?=\)?$)/u;
/** Accountants put a debt in brackets, and SAP puts its sign last. */
const NEGATIVE = /^(?:-(.+)|\((.+)\)|(.+)-)$/;
/** Most cells are canonical already, and mean the same in any notation. */
const PLAIN = /^[1-9]\d{0,14}$/;

/** A canonical `Decimal`. */
export function readNumber(cell: string, { decimal }: Notation): string {
  if (PLAIN.test(cell)) return cell;
  const signed = cell.replaceAll("−", "-").replace(/\s/g, " ").replace(CURRENCY, "$1");
  const negative = NEGATIVE.exec(signed);
  const digits = negative ? negative.slice(1).join("") : signed.replace(/^\+/, "");
  const marks = decimal ? [decimal] : (["point", "comma"] as const);
  const [only, other] = new Set(
    marks.flatMap((mark) => readWith(PATTERNS[mark], digits, negative ? "-" : "") ?? []),
  );
  if (only === undefined) {
    throw new Unreadable(`is not a number${decimal ? ` with a decimal ${decimal}` : ""}`);
  }
  if (other === undefined) return only;
  throw new Unreadable(`may be ${only} or ${other}: give --decimal point or --decimal comma`);
}

function readWith(written: RegExp, digits: string, sign: string): string | undefined {
  const parts = written.exec(digits)?.groups;
  if (!parts) return undefined;
  const { whole = "", fraction = "", exponent = "0" } = parts;
  if (parts.by && parts.exponent) return undefined;
  if (Number(exponent) >= ROUNDED_FROM_EXPONENT && Number(exponent) > fraction.length) {
    throw new Unreadable("may have lost digits: format the column as a number, and save it again");
  }
  const exact = new Big(`${sign}0${whole.replace(/\D/g, "")}.${fraction}0e${exponent}`);
  const number = formatDecimal(exact);
  if (number === undefined) throw new Unreadable(`has more than ${DECIMAL_DIGITS} digits`);
  return number;
}
