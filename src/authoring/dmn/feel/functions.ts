import { BOOL, DECIMAL, INT, isNumber, mismatch, optionalIf, type Shape, TEXT } from "../shape.js";
import { atom, binary, call, converted, listTerm, NULL, shapeOfAll } from "../term.js";
import { type Term, unlessNull } from "../term.js";
import { arithmetic, isIn, not } from "./operators.js";
import type { Argument } from "./scope.js";

/** Undefined if it does not take so many arguments. */
type Builtin = (args: readonly Argument[]) => Term | undefined;

const ZERO = atom("0", INT);
const NUMBERS: Shape = { kind: "list", item: DECIMAL };

function taking(shapes: readonly Shape[], apply: (...present: Term[]) => Term): Builtin {
  return (args) => {
    if (args.length !== shapes.length) return undefined;
    const given = shapes.map((shape, index) => args[index]!(shape));
    return unlessNull(given, (...present) =>
      apply(...present.map((term, index) => converted(term, shapes[index]!))),
    );
  };
}

function calling(name: string, shapes: readonly Shape[], result: Shape): Builtin {
  return taking(shapes, (...args) => call(name, args, result));
}

/** FEEL takes a list, or the items themselves. */
function overNumbers(apply: (list: Term, item: Shape) => Term): Builtin {
  return (args) => {
    const given = args.map((argument) => argument(args.length === 1 ? NUMBERS : DECIMAL));
    return unlessNull(given, (...items) => {
      const isList = items.length === 1 && items[0]!.shape.kind === "list";
      const list = isList ? items[0]! : listTerm(items, shapeOfAll(items));
      const { item } = list.shape as Shape & { kind: "list" };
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

/** The functions that give the same result as FEEL's for every argument. */
export const BUILTINS: ReadonlyMap<string, Builtin> = new Map<string, Builtin>([
  ["not", ([of, more]) => (of && !more ? not(of(BOOL)) : undefined)],
  ["abs", taking([DECIMAL], (number) => call("abs", [number], number.shape))],
  ["floor", calling("floor", [DECIMAL], INT)],
  ["ceiling", calling("ceil", [DECIMAL], INT)],
  ["round half up", calling("round", [DECIMAL, INT], DECIMAL)],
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
  [
    "count",
    ([of, more]) => {
      if (!of || more) return undefined;
      return unlessNull([of()], (list) => {
        if (list.shape.kind !== "list") throw mismatch(list.shape, NUMBERS);
        return call("count", [list], INT);
      });
    },
  ],
  [
    "list contains",
    ([list, sought, more]) => {
      if (!list || !sought || more) return undefined;
      const item = sought();
      return isIn(item, list({ kind: "list", item: item.shape }));
    },
  ],
]);
