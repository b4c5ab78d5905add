import Big from "big.js";
import { dateToDay, dayToDate, FIRST_DAY, LAST_DAY } from "../../values/date.js";
import { compareDecimals } from "../../values/decimal.js";
import { FIRST_INSTANT_MS, LAST_INSTANT_MS, msToInstant } from "../../values/instant.js";
import type { Type } from "../../values/type.js";
import type { Value } from "../../values/value.js";
import { asInt, asText } from "../expect.js";

/**
 * Puts the values of one range in order as whole numbers, with a value at each number. So a range is
 * a run of numbers whatever its brackets, and two ranges share a value exactly if their runs meet.
 */
export interface RangeAxis {
  readonly first: number;
  readonly last: number;
  positionOf(value: Value): number;
  valueAt(position: number): Value;
}

const INTS: RangeAxis = {
  first: Number.MIN_SAFE_INTEGER,
  last: Number.MAX_SAFE_INTEGER,
  positionOf: asInt,
  valueAt: (position) => position,
};

const INSTANTS: RangeAxis = {
  first: FIRST_INSTANT_MS,
  last: LAST_INSTANT_MS,
  positionOf: (value) => Date.parse(asText(value)),
  valueAt: msToInstant,
};

const DATES: RangeAxis = {
  first: FIRST_DAY,
  last: LAST_DAY,
  positionOf: (value) => dateToDay(asText(value)),
  valueAt: dayToDate,
};

/** `ends` gives both ends of the range in every row. */
export function rangeAxisOf({ kind }: Type, ends: () => Value[]): RangeAxis {
  if (kind === "Decimal") return decimalAxis(ends());
  return kind === "Int" ? INTS : kind === "Date" ? DATES : INSTANTS;
}

/** The ends are at the odd numbers. An even one stands for all that lies between two of them. */
function decimalAxis(ends: readonly Value[]): RangeAxis {
  const exact = [...new Set(ends)].flatMap((end) => (end === null ? [] : asText(end)));
  exact.sort(compareDecimals);
  const rounded = Float64Array.from(exact, Number);

  return {
    first: 0,
    last: 2 * exact.length,
    positionOf(value) {
      const decimal = asText(value);
      const number = Number(decimal);
      let low = 0;
      let high = exact.length;
      while (low < high) {
        const middle = (low + high) >>> 1;
        // Rounding keeps the order, so only a tie needs the digits.
        const order = number - rounded[middle]! || compareDecimals(decimal, exact[middle]!);
        if (order === 0) return 2 * middle + 1;
        if (order < 0) high = middle;
        else low = middle + 1;
      }
      return 2 * low;
    },
    valueAt(position) {
      const [below, above] = [exact[(position - 1) >> 1], exact[position >> 1]];
      if (below === undefined) return new Big(above ?? 1).minus(1).toFixed();
      if (above === undefined) return new Big(below).plus(1).toFixed();
      return new Big(below).plus(above).times("0.5").toFixed();
    },
  };
}
