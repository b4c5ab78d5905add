import Big from "big.js";
import { DAY_MS } from "../../values/date.js";
import { DECIMAL_DIGITS, formatDecimal } from "../../values/decimal.js";
import type { Declarations } from "../../values/declarations.js";
import { durationToMs, msToDuration } from "../../values/duration.js";
import {
  FIRST_INSTANT_MS,
  instantToMs,
  LAST_INSTANT_MS,
  msToInstant,
} from "../../values/instant.js";
import type { Type } from "../../values/type.js";
import type { Value } from "../../values/value.js";

/** A bound that is undefined is the end of the type. */
type End = Value | undefined;
/** Some value strictly between the two. It is undefined only if there is none. */
type Pick = (low: End, high: End) => End;

const { MAX_SAFE_INTEGER, MIN_SAFE_INTEGER } = Number;

/** Every value of an enum or a scalar type that lies strictly between the two, each once. */
export function* valuesBetween(
  type: Type,
  low: End,
  high: End,
  declarations: Declarations,
): Generator<Value> {
  const pick = pickOf(type, declarations);
  const intervals: [End, End][] = [[low, high]];
  for (const [from, to] of intervals) {
    const value = pick(from, to);
    if (value === undefined) continue;
    yield value;
    intervals.push([value, to], [from, value]);
  }
}

function pickOf(type: Type, declarations: Declarations): Pick {
  switch (type.kind) {
    case "Int":
      return counting(MIN_SAFE_INTEGER, MAX_SAFE_INTEGER, Number, Number);
    case "Bool":
      return counting(0, 1, Number, Boolean);
    case "enum": {
      const members = declarations.members(type.name);
      return counting(
        0,
        members.length - 1,
        (name) => members.indexOf(name),
        (at) => members[at],
      );
    }
    case "Duration":
      return counting(MIN_SAFE_INTEGER, MAX_SAFE_INTEGER, durationToMs, msToDuration);
    case "Instant":
      return counting(FIRST_INSTANT_MS, LAST_INSTANT_MS, instantToMs, msToInstant);
    case "Date":
      return counting(
        FIRST_INSTANT_MS / DAY_MS,
        Math.floor(LAST_INSTANT_MS / DAY_MS),
        (date) => instantToMs(date) / DAY_MS,
        (day) => msToInstant(day * DAY_MS).slice(0, "2030-01-01".length),
      );
    case "Decimal":
      return pickDecimal;
    case "Text":
    case "Code":
    case "Evidence":
      return pickText;
    default:
      return () => undefined;
  }
}

/** For a type whose values can be numbered in order. It picks one next to a bound. */
function counting(
  first: number,
  last: number,
  numberOf: (value: string) => number,
  valueOf: (number: number) => End,
): Pick {
  return (low, high) => {
    const least = low === undefined ? first : numberOf(low as string) + 1;
    const greatest = high === undefined ? last : numberOf(high as string) - 1;
    if (least > greatest) return undefined;
    return valueOf(low !== undefined ? least : high !== undefined ? greatest : 0);
  };
}

/** The plainest of several candidates. If the rounded middle is not between the two, nothing is. */
function pickDecimal(low: End, high: End): End {
  const [from, to] = [low, high].map((end) => (typeof end === "string" ? new Big(end) : undefined));
  const candidates = [
    from?.round(0, Big.roundDown).plus(1),
    to?.round(0, Big.roundDown).minus(1),
    new Big(0),
    from && to?.plus(from).times(0.5),
    from?.times(2),
    to?.times(2),
  ];
  for (const candidate of candidates) {
    const number = candidate?.prec(DECIMAL_DIGITS);
    if (number && !from?.gte(number) && !to?.lte(number)) return formatDecimal(number);
  }
  return undefined;
}

/** Each candidate is also a `Code`. The last is the very next text after `low`. */
function pickText(low: End, high: End): End {
  const [from, to] = [low, high].map((end) => (typeof end === "string" ? end : undefined));
  const after = from === undefined ? ["A", "0", ""] : [`${from}X`, `${from}0`, `${from}\u0001`];
  return ["OTHER", ...after].find(
    (text) => (from === undefined || from < text) && (to === undefined || text < to),
  );
}
