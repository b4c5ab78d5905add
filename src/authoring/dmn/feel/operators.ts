import Big from "big.js";
import { Untranslatable } from "../remark.js";
import { BOOL, DECIMAL, describeShape, INT, isNumber, isText, optionalIf } from "../shape.js";
import { type FeelType, TEXT } from "../shape.js";
import { atom, binary, boolConstant, call, closed, converted, is, joinedBy } from "../term.js";
import { LEVELS, negated, NULL, operand, type Operator, shapeOfAll } from "../term.js";
import { type Term, unlessNull } from "../term.js";
import { numberConstant } from "./literals.js";

/** A power is written as so many factors at most. */
const MOST_FACTORS = 32;

const DURATION: FeelType = { kind: "Duration" };
const TIME_RESULTS: Record<string, "Instant" | "Duration" | "Decimal"> = {
  "Instant + Duration": "Instant",
  "Instant - Duration": "Instant",
  "Instant - Instant": "Duration",
  "Duration + Duration": "Duration",
  "Duration - Duration": "Duration",
  "Duration * Int": "Duration",
};

export function arithmetic(first: Term, sign: string, second: Term): Term {
  return unlessNull([first, second], (left, right) => {
    if (isNumber(left.shape) && isNumber(right.shape)) {
      return sign === "**" ? power(left, right) : calculate(left, sign as Operator, right);
    }
    if (sign === "+" && isText(left.shape) && isText(right.shape)) {
      const quoted = [left, right].map((part) => part.quoted ?? `\${${part.text}}`).join("");
      return { ...atom(`"${quoted}"`, TEXT), quoted };
    }
    const kind = TIME_RESULTS[`${left.shape.kind} ${sign} ${right.shape.kind}`];
    if (kind) return binary(asInstant(left), sign as Operator, asInstant(right), { kind });
    const days = /^(-?)P(\d+)D$/.exec(right.shape.kind === "Duration" ? `${right.constant}` : "");
    if (left.shape.kind === "Date" && days && (sign === "+" || sign === "-")) {
      const count = new Big(days[1]! + days[2]!);
      return call(
        "addDays",
        [left, numberConstant(sign === "+" ? count : count.neg())],
        left.shape,
      );
    }
    if (left.shape.kind === "Date" && sign === "-" && right.shape.kind === "Date") {
      const between = call("daysBetween", [right, left], INT);
      return binary(atom("1d", DURATION), "*", between, DURATION);
    }
    throw noOperator(left.shape, sign, right.shape);
  });
}

/** With no typed value beside it, nothing tells the compiler that a text in quotes is an instant. */
function asInstant(term: Term): Term {
  const { shape, constant } = term;
  if (shape.kind !== "Instant" || typeof constant !== "string") return term;
  const [day, time, ms] = constant.split(/[T.Z]/);
  const whole = atom(`instant("${day}", "${time}", "UTC")`, shape);
  return Number(ms) ? binary(whole, "+", atom(`${Number(ms)}ms`, DURATION), shape) : whole;
}

function calculate(left: Term, sign: Operator, right: Term): Term {
  if (sign !== "/") {
    const isWhole = left.shape.kind === "Int" && right.shape.kind === "Int";
    return binary(left, sign, right, isWhole ? INT : DECIMAL);
  }
  if (right.constant === "0") return NULL;
  const needs = right.constant ? [] : [binary(right, "!=", atom("0", INT))];
  return { ...binary(left, sign, right, DECIMAL), needs };
}

function power(base: Term, exponent: Term): Term {
  const count = Number(exponent.constant);
  if (!Number.isInteger(count) || Math.abs(count) > MOST_FACTORS) {
    throw new Untranslatable(
      `Waybill has no \`**\`, so the exponent must be a whole constant within ±${MOST_FACTORS}`,
    );
  }
  const one = numberConstant(new Big(1));
  const factor = base.shape.kind === "Int" ? call("decimal", [base], DECIMAL) : base;
  const factors = Array.from({ length: Math.abs(count) }, () => factor);
  const exact = base.constant && new Big(base.constant as string).pow(factors.length);
  const product =
    (exact && exact.c.length <= MOST_FACTORS) || count === 0
      ? numberConstant(exact || new Big(1))
      : factors.reduce((left, right) => binary(left, "*", right, DECIMAL));
  return count < 0 ? calculate(one, "/", product) : product;
}

/** The value of arithmetic on whole constants, which an exponent may be. */
export function folded(left: Term, sign: string, right: Term): Term | undefined {
  const method = ({ "+": "plus", "-": "minus", "*": "times" } as const)[sign];
  const isWhole = ({ shape, constant }: Term) => shape.kind === "Int" && constant !== undefined;
  if (!method || !isWhole(left) || !isWhole(right)) return undefined;
  return numberConstant(new Big(left.constant as string)[method](right.constant as string));
}

export function minus(term: Term): Term {
  return unlessNull([term], (of) => {
    const { shape, constant } = of;
    if (isNumber(shape) && constant) return numberConstant(new Big(constant as string).neg());
    if (!isNumber(shape) && shape.kind !== "Duration") throw noOperator(INT, "-", shape);
    return { text: `-${operand(of, LEVELS.atom)}`, level: LEVELS.negate, shape };
  });
}

export function compare(first: Term, sign: string, second: Term): Term {
  if (sign === "=" || sign === "!=") return equality(first, sign === "=" ? "==" : sign, second);
  return unlessNull([first, second], (left, right) => {
    const shape = shapeOfAll([left, right]);
    if (!isOrdered(shape)) throw noOperator(left.shape, sign, right.shape);
    return binary(right.constant ? asInstant(left) : left, sign as Operator, right);
  });
}

export function isOrdered(shape: FeelType): boolean {
  return isNumber(shape) || ["Date", "Instant", "Duration"].includes(shape.kind);
}

function equality(left: Term, sign: "==" | "!=", right: Term): Term {
  if (left.constant === null || right.constant === null) {
    const other = closed(left.constant === null ? right : left);
    other.variable?.learnOptional();
    return other.shape.optional ? binary(other, sign, NULL) : boolConstant(sign === "!=");
  }
  const shape = shapeOfAll([left, right]);
  return binary(converted(left, shape), sign, converted(right, shape));
}

/** FEEL's logic has three values: `false and null` is false, and `true and null` is null. */
export function logic(operator: "and" | "or", terms: readonly Term[]): Term {
  const whenTrue = joinedBy(
    operator,
    terms.map((term) => is(true, term)),
  );
  if (terms.every((term) => !closed(term).shape.optional)) return whenTrue;
  const whenFalse = joinedBy(
    operator === "and" ? "or" : "and",
    terms.map((term) => is(false, term)),
  );
  if (whenTrue.constant === true || whenFalse.constant === true) {
    return boolConstant(whenTrue.constant === true);
  }
  const { text, level } = whenTrue;
  return { text, level, shape: BOOL, whenTrue, needs: [joinedBy("or", [whenTrue, whenFalse])] };
}

export function not(term: Term): Term {
  return unlessNull([term], (of) => negated(is(true, { ...of, whenTrue: undefined })));
}

export function isIn(item: Term, list: Term): Term {
  return unlessNull([list], (items) => {
    if (items.shape.kind !== "list") throw noOperator(item.shape, "in", items.shape);
    const listed = items.parts ? [...items.parts.values()] : [atom("", items.shape.item)];
    const shape = shapeOfAll([item, ...listed]);
    const wanted: FeelType = { kind: "list", item: optionalIf(items.shape.item.optional, shape) };
    return binary(converted(item, shape), "in", converted(items, wanted));
  });
}

function noOperator(left: FeelType, sign: string, right: FeelType): Untranslatable {
  const operands = `${describeShape(left)} and ${describeShape(right)}`;
  return new Untranslatable(`Waybill has no \`${sign}\` for ${operands}`);
}
