import Big from "big.js";
import type { Expression } from "../ir/expression.js";
import { DECIMAL_DIGITS, formatDecimal } from "../values/decimal.js";
import { durationToMs, msToDuration } from "../values/duration.js";
import { instantToMs, isInstantMs, msToInstant } from "../values/instant.js";
import type { Type } from "../values/type.js";
import type { Value } from "../values/value.js";
import { EvaluationError } from "./evaluation-error.js";
import { asInt, asText } from "./expect.js";
import type { Meter } from "./meter.js";

type Kind = Type["kind"];
type Operator = Extract<Expression, { op: "arithmetic" }>["operator"];
export type Operation = (left: Value, right: Value, meter: Meter) => Value;

/** A constructor of its own, because division sets its precision. */
const Decimal = Big();
Decimal.RM = Big.roundHalfEven;

const TIME_STEPS = 30;

const WHOLE_OPERATIONS: Record<Exclude<Operator, "/">, (left: number, right: number) => number> = {
  "+": (left, right) => left + right,
  "-": (left, right) => left - right,
  "*": (left, right) => left * right,
  "%": (left, right) => (right === 0 ? divisionByZero() : left % right),
};

const DECIMAL_OPERATIONS: Record<Operator, (left: Big, right: Big) => Big> = {
  "+": (left, right) => left.plus(right),
  "-": (left, right) => left.minus(right),
  "*": (left, right) => left.times(right),
  "/": divide,
  "%": (left, right) => (right.eq(0) ? divisionByZero() : left.mod(right)),
};

export function operationOf(operator: Operator, leftKind: Kind, rightKind: Kind): Operation {
  if (leftKind === "Decimal" || operator === "/") {
    const operate = DECIMAL_OPERATIONS[operator];
    const divides = operator === "/" || operator === "%";
    const read = (value: Value) =>
      leftKind === "Duration" ? new Decimal(durationToMs(asText(value))) : toBig(value);
    return (left, right, meter) => {
      const [first, second] = [read(left), read(right)];
      const digits = first.c.length + second.c.length + Math.abs(first.e) + Math.abs(second.e);
      meter.spend(divides ? 100 + 8 * digits : 20 + digits);
      return fromBig(operate(first, second));
    };
  }
  const operate = WHOLE_OPERATIONS[operator];
  if (leftKind === "Int" && rightKind === "Int") {
    return (left, right) => checkedInt(operate(asInt(left), asInt(right)));
  }
  const write = (leftKind === "Instant") !== (rightKind === "Instant") ? toInstant : toDuration;
  return (left, right, meter) => {
    meter.spend(TIME_STEPS);
    return write(operate(toWhole(leftKind, left), toWhole(rightKind, right)));
  };
}

export function zeroOf(kind: Kind): Value {
  return kind === "Decimal" ? "0" : kind === "Duration" ? "PT0S" : 0;
}

export function checkedInt(number: number): number {
  // Adding zero turns -0 into 0.
  if (Number.isSafeInteger(number)) return number + 0;
  throw new EvaluationError(`Int overflow: the result is beyond ±${Number.MAX_SAFE_INTEGER}`);
}

/** Takes an `Int` or a `Decimal`. */
export function toBig(value: Value): Big {
  return new Decimal(typeof value === "number" ? value : asText(value));
}

/** A long fraction is rounded, half to even, but a digit before the point is never dropped. */
export function fromBig(number: Big): string {
  const decimal = formatDecimal(number.prec(Math.max(DECIMAL_DIGITS, number.e + 1)));
  if (decimal !== undefined) return decimal;
  throw new EvaluationError(
    `Decimal overflow: the result does not fit in ${DECIMAL_DIGITS} digits`,
  );
}

export function toInstant(ms: number): string {
  if (isInstantMs(ms)) return msToInstant(ms);
  throw new EvaluationError("Instant overflow: the result is outside the years 1 to 9999");
}

function toDuration(ms: number): string {
  if (Number.isSafeInteger(ms)) return msToDuration(ms);
  throw new EvaluationError("Duration overflow: the result is too long");
}

function toWhole(kind: Kind, value: Value): number {
  if (kind === "Int") return asInt(value);
  return kind === "Instant" ? instantToMs(asText(value)) : durationToMs(asText(value));
}

/** big.js counts places, not digits, so the quotient's size is worked out to round it only once. */
function divide(left: Big, right: Big): Big {
  if (right.eq(0)) divisionByZero();
  const exponent = left.e - right.e - (left.c.join("") < right.c.join("") ? 1 : 0);
  Decimal.DP = Math.max(0, DECIMAL_DIGITS - 1 - exponent);
  return left.div(right);
}

function divisionByZero(): never {
  throw new EvaluationError("division by zero");
}
