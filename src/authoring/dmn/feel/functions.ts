import Big from "big.js";
import {
  BOOL,
  DECIMAL,
  INT,
  isNumber,
  mismatch,
  optionalIf,
  type FeelType,
  TEXT,
} from "../shape.js";
import { atom, binary, call, conditional, converted, listTerm, NULL, shapeOfAll } from "../term.js";
import { type Term, unlessNull } from "../term.js";
import { numberConstant } from "./literals.js";
import { arithmetic, isIn, not } from "./operators.js";
import type { Argument } from "./scope.js";

/** Undefined if it does not take so many arguments. */
type Builtin = (args: readonly Argument[]) => Term | undefined;

const ZERO = atom("0", INT);
const NUMBERS: FeelType = { kind: "list", item: DECIMAL };

function taking(shapes: readonly FeelType[], apply: (...present: Term[]) => Term): Builtin {
  return (args) => {
    if (args.length !== shapes.length) return undefined;
    const given = shapes.map((shape, index) => args[index]!(shape));
    return unlessNull(given, (...present) =>
      apply(...present.map((term, index) => converted(term, shapes[index]!))),
    );
  };
}

function calling(name: string, shapes: readonly FeelType[], result: FeelType): Builtin {
  return taking(shapes, (...args) => call(name, args, result));
}

/** FEEL takes a list, or the items themselves. */
function overNumbers(apply: (list: Term, item: FeelType) => Term): Builtin {
  return (args) => {
    const given = args.map((argument) => argument(args.length === 1 ? NUMBERS : DECIMAL));
    return unlessNull(given, (...items) => {
      const isList = items.length === 1 && items[0]!.shape.kind === "list";
      const list = isList ? items[0]! : listTerm(items, shapeOfAll(items));
      const { item } = list.shape as FeelType & { kind: "list" };
      if (!isNumber(item) || item.optional) throw mismatch(item, DECIMAL);
      const needs = list.parts?.size ? [] : [binary(call("count", [list], INT), ">", ZERO)];
      return { ...unlessNull([apply(list, item)], (result) => result), ...(isList && { needs }) };
    });
  };
}

function extreme(name: string): Builtin {
  return overNumbers((list, item) =>
    binary(call(name, [list], optionalIf(true, item)), "??", ZERO, item),
  );
}

/** Rounds to a constant number of places. `unit` is one in the last of them. */
function rounding(apply: (number: Term, places: Term, unit: Big) => Term): Builtin {
  return ([of, scale, more]) => {
    const places = more ? undefined : scale?.(INT);
    if (!of || !places || !/^1?\d$/.test(`${places.constant}`)) return undefined;
    const unit = new Big(`1e-${places.constant}`);
    return taking([DECIMAL], (number) => apply(number, places, unit))([of]);
  };
}

function towardsZero(number: Term, unit: Big): Term {
  return binary(number, "-", binary(number, "%", numberConstant(unit), DECIMAL), DECIMAL);
}

function awayFromZero(number: Term, unit: Big): Term {
  const down = towardsZero(number, unit);
  const step = (sign: "+" | "-") => binary(down, sign, numberConstant(unit), DECIMAL);
  const away = conditional(binary(number, "<", ZERO), step("-"), step("+"), DECIMAL);
  return conditional(binary(down, "==", number), number, away, DECIMAL);
}

/** Differs from `round` only at a half whose neighbour towards zero is even. */
function halfToEven(number: Term, places: Term, unit: Big): Term {
  const rest = binary(call("abs", [number], DECIMAL), "%", numberConstant(unit.times(2)), DECIMAL);
  const goesDown = binary(rest, "==", numberConstant(unit.times(0.5)));
  const rounded = call("round", [number, places], DECIMAL);
  return conditional(goesDown, towardsZero(number, unit), rounded, DECIMAL);
}

function ofList(apply: (list: Term) => Term): Builtin {
  return ([of, more]) => {
    if (!of || more) return undefined;
    return unlessNull([of()], (list) => {
      if (list.shape.kind !== "list") throw mismatch(list.shape, NUMBERS);
      return apply(list);
    });
  };
}

/** The functions that give the same result as FEEL's for every argument. */
export const BUILTINS: ReadonlyMap<string, Builtin> = new Map<string, Builtin>([
  ["not", ([of, more]) => (of && !more ? not(of(BOOL)) : undefined)],
  ["abs", taking([DECIMAL], (number) => call("abs", [number], number.shape))],
  ["floor", calling("floor", [DECIMAL], INT)],
  ["ceiling", calling("ceil", [DECIMAL], INT)],
  ["round half up", calling("round", [DECIMAL, INT], DECIMAL)],
  ["decimal", rounding(halfToEven)],
  ["round down", rounding((number, _, unit) => towardsZero(number, unit))],
  ["round up", rounding((number, _, unit) => awayFromZero(number, unit))],
  [
    "modulo",
    // The result has the sign of the divisor, where `%` gives that of the dividend.
    taking([DECIMAL, DECIMAL], (dividend, divisor) => {
      if (divisor.constant === "0") return NULL;
      const shape = shapeOfAll([dividend, divisor]);
      const raised = binary(binary(dividend, "%", divisor, shape), "+", divisor, shape);
      const needs = divisor.constant ? [] : [binary(divisor, "!=", ZERO)];
      return { ...binary(raised, "%", divisor, shape), needs };
    }),
  ],
  [
    "string",
    // Engines differ in how they spell a fraction, a time and a list.
    ([of, more]) => {
      const value = more ? undefined : of?.();
      if (!value || !["Text", "enum", "Int", "Bool", "Date"].includes(value.shape.kind))
        return undefined;
      return unlessNull([value], (present) => call("text", [present], TEXT));
    },
  ],
  ["string length", calling("length", [TEXT], INT)],
  ["upper case", calling("upper", [TEXT], TEXT)],
  ["lower case", calling("lower", [TEXT], TEXT)],
  ["contains", calling("contains", [TEXT, TEXT], BOOL)],
  ["starts with", calling("startsWith", [TEXT, TEXT], BOOL)],
  [
    "ends with",
    taking([TEXT, TEXT], (text, end) => {
      const [all, last] = [text, end].map((it) => call("length", [it], INT)) as [Term, Term];
      return binary(call("substring", [text, binary(all, "-", last, INT), all], TEXT), "==", end);
    }),
  ],
  ["sum", overNumbers((list, item) => call("sum", [list], item))],
  ["min", extreme("min")],
  ["max", extreme("max")],
  [
    "mean",
    overNumbers((list, item) => ({
      ...arithmetic(call("sum", [list], item), "/", call("count", [list], INT)),
      needs: [],
    })),
  ],
  ["count", ofList((list) => call("count", [list], INT))],
  ["reverse", ofList((list) => call("reverse", [list], list.shape))],
  ["distinct values", ofList((list) => call("distinct", [list], list.shape))],
  [
    "list contains",
    ([list, sought, more]) => {
      if (!list || !sought || more) return undefined;
      const item = sought();
      return isIn(item, list({ kind: "list", item: item.shape }));
    },
  ],
]);
