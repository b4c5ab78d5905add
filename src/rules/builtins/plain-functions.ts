import Big from "big.js";
import type { BuiltinName } from "../../ir/expression.js";
import { canonicalJson } from "../../values/canonical-json.js";
import { toCode } from "../../values/code.js";
import { dateToDay, weekdayOf } from "../../values/date.js";
import { DECIMAL_EXPONENT, parseDecimal } from "../../values/decimal.js";
import { withoutNull } from "../../values/declarations.js";
import { instantToMs } from "../../values/instant.js";
import { normalText } from "../../values/text.js";
import type { Type } from "../../values/type.js";
import type { Value } from "../../values/value.js";
import { checkedInt, fromBig, toBig } from "../arithmetic.js";
import { asInt, asList, asText } from "../expect.js";
import type { Meter } from "../meter.js";
import type { CALENDAR_FUNCTIONS } from "./calendar-functions.js";
import { isContainerNo } from "./container-no.js";
import { addDays, addMonths, partsOf } from "./dates.js";
import { formatNumber } from "./format-number.js";
import { formatDate, formatInstant } from "./format-time.js";
import type { LIST_FUNCTIONS } from "./list-functions.js";
import { extract, matches } from "./patterns.js";
import { join, lengthOf, replace, split, substring } from "./texts.js";
import { dateIn, instantIn } from "./zones.js";

interface Call {
  readonly first: Value;
  readonly second: Value;
  readonly third: Value;
  /** The first argument's. */
  readonly type: Type;
  readonly meter: Meter;
}

type PlainName = Exclude<
  BuiltinName,
  keyof typeof LIST_FUNCTIONS | keyof typeof CALENDAR_FUNCTIONS
>;

const ROUNDING_STEPS = 20;
const DATE_STEPS = 20;

/** Reading the arguments has been paid for. */
export const PLAIN_FUNCTIONS: Readonly<Record<PlainName, (call: Call) => Value>> = {
  range: ({ first, second, meter }) => {
    const start = asInt(first);
    const length = Math.max(0, asInt(second) - start + 1);
    meter.spend(4 * length);
    return meter.made(Array.from({ length }, (_, index) => start + index));
  },
  round: ({ first, second, meter }) => {
    meter.spend(ROUNDING_STEPS);
    const furthest = 2 * DECIMAL_EXPONENT;
    const places = Math.min(Math.max(asInt(second), -furthest), furthest);
    const rounded = toBig(first).round(places, Big.roundHalfUp);
    return typeof first === "number" ? checkedInt(rounded.toNumber()) : fromBig(rounded);
  },
  floor: (call) => toInt(call, isNegative(call.first) ? Big.roundUp : Big.roundDown),
  ceil: (call) => toInt(call, isNegative(call.first) ? Big.roundDown : Big.roundUp),
  // A negative `Decimal` or `Duration` is the positive one after a minus sign.
  abs: ({ first }) =>
    typeof first === "number" ? Math.abs(first) : asText(first).replace(/^-/, ""),

  lower: ({ first }) => normalText(asText(first).toLowerCase()),
  upper: ({ first }) => normalText(asText(first).toUpperCase()),
  trim: ({ first }) => asText(first).trim(),
  contains: ({ first, second }) => asText(first).includes(asText(second)),
  startsWith: ({ first, second }) => asText(first).startsWith(asText(second)),
  matches: ({ first, second, meter }) => matches(asText(first), asText(second), meter),
  extract: ({ first, second, meter }) => extract(asText(first), asText(second), meter),
  join: ({ first, second, meter }) => join(asList(first).map(asText), asText(second), meter),
  split: ({ first, second, meter }) => split(asText(first), asText(second), meter),
  replace: ({ first, second, third, meter }) =>
    replace(asText(first), asText(second), asText(third), meter),
  substring: ({ first, second, third, meter }) =>
    substring(asText(first), asInt(second), asInt(third), meter),
  length: ({ first, meter }) => lengthOf(asText(first), meter),

  addDays: (call) => addDays(dateOf(call), asInt(call.second)),
  addMonths: (call) => addMonths(dateOf(call), asInt(call.second)),
  daysBetween: (call) => dateToDay(asText(call.second)) - dateToDay(dateOf(call)),
  weekday: (call) => weekdayOf(dateToDay(dateOf(call))),
  year: (call) => partsOf(dateOf(call)).year,
  month: (call) => partsOf(dateOf(call)).month,
  day: (call) => partsOf(dateOf(call)).day,

  formatDate: ({ first, second, meter }) =>
    formatDate(Date.parse(asText(first)), asText(second), "UTC", meter),
  formatInstant: ({ first, second, third, meter }) =>
    formatInstant(instantToMs(asText(first)), asText(second), asText(third), meter),
  formatNumber: ({ first, second, meter }) =>
    formatNumber(asText(first), undefined, asText(second), meter),
  formatMoney: ({ first, second, third, meter }) =>
    formatNumber(asText(first), asText(second), asText(third), meter),

  text: ({ first }) => toText(first),
  code: ({ first }) => toCode(toText(first)),
  int: (call) => {
    if (isNumber(call.type)) return toInt(call, Big.roundDown);
    const decimal = parseDecimal(toText(call.first).trim());
    const whole = decimal === undefined || decimal.includes(".") ? NaN : Number(decimal);
    return Number.isSafeInteger(whole) ? whole : null;
  },
  decimal: ({ first }) => parseDecimal(toText(first).trim()) ?? null,

  date: ({ first, second, meter }) => dateIn(asText(first), asText(second), meter),
  instant: ({ first, second, third, meter }) =>
    instantIn(asText(first), asText(second), asText(third), meter),
  isContainerNo: ({ first }) => isContainerNo(toCode(asText(first))),
};

function dateOf({ first, meter }: Call): string {
  meter.spend(DATE_STEPS);
  return asText(first);
}

function toText(value: Value): string {
  if (value === null) return "";
  return typeof value === "object" ? normalText(canonicalJson(value)) : String(value);
}

function toInt({ first, meter }: Call, mode: Big.RoundingMode): number {
  meter.spend(ROUNDING_STEPS);
  return checkedInt(toBig(first).round(0, mode).toNumber());
}

function isNegative(number: Value): boolean {
  return toText(number).startsWith("-");
}

function isNumber(type: Type): boolean {
  const { kind } = withoutNull(type);
  return kind === "Int" || kind === "Decimal";
}
