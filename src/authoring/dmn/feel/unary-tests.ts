import { BOOL, type FeelType, UNKNOWN, widened } from "../shape.js";
import type { Term } from "../term.js";
import { literalOf } from "./literals.js";
import { compare, isIn, logic } from "./operators.js";
import type { Translate } from "./scope.js";
import type { Feel } from "./syntax.js";

export interface FeelComparison {
  readonly sign: string;
  readonly value: Feel;
}

/** One of the tests between a cell's commas. */
export type UnaryTest =
  | { readonly kind: "value"; readonly value: Feel }
  | { readonly kind: "bounds"; readonly bounds: readonly FeelComparison[] };

/** With no tests, it takes any value. */
export interface UnaryTests {
  readonly isNegated: boolean;
  readonly tests: readonly UnaryTest[];
}

export function unaryTestsOf({ children }: Feel): UnaryTests {
  return { isNegated: children[0]?.kind === "not", tests: children.flatMap(testsIn) };
}

export function testsIn(node: Feel): UnaryTest[] {
  if (node.kind === "PositiveUnaryTests") return node.children.flatMap(testsIn);
  return node.kind === "PositiveUnaryTest" ? testsOf(node.children[0]!) : [];
}

function testsOf(node: Feel): UnaryTest[] {
  const [first, second] = node.children as [Feel, Feel];
  if (node.kind === "ParenthesizedExpression") return testsOf(second);
  if (node.kind === "List" && node.children.length > 2) {
    return node.children.slice(1, -1).flatMap(testsOf);
  }
  if (node.kind !== "SimplePositiveUnaryTest") return [{ kind: "value", value: node }];
  if (first.kind !== "Interval") {
    return [{ kind: "bounds", bounds: [{ sign: first.text, value: second }] }];
  }
  const [opening, from, , to, closing] = first.children as [Feel, Feel, Feel, Feel, Feel];
  const bounds = [
    { sign: opening.text === "[" ? ">=" : ">", value: from },
    { sign: closing.text === "]" ? "<=" : "<", value: to },
  ];
  return [{ kind: "bounds", bounds }];
}

export function valuesIn(test: UnaryTest): Feel[] {
  return test.kind === "value" ? [test.value] : test.bounds.map(({ value }) => value);
}

/** What the literals in some tests say of the type of their input. */
export function shapeTested(tests: readonly UnaryTest[]): FeelType {
  for (const value of tests.flatMap(valuesIn)) {
    const shape = literalOf(value)?.shape;
    if (shape && shape.kind !== "null") return widened(shape);
  }
  return UNKNOWN;
}

/** Whether the input passes any test. A test that is a condition by itself is not compared with it. */
export function passes(
  input: Term,
  tests: readonly UnaryTest[],
  translate: Translate,
  isCondition: (node: Feel) => boolean = () => false,
): Term {
  const outcomes = tests.map((test) => {
    if (test.kind === "bounds") {
      const within = ({ sign, value }: FeelComparison) =>
        compare(input, sign, translate(value, input.shape));
      return logic("and", test.bounds.map(within));
    }
    if (isCondition(test.value)) return translate(test.value, BOOL);
    const value = translate(test.value, input.shape);
    const isAmong = value.shape.kind === "list" && input.shape.kind !== "list";
    return isAmong ? isIn(input, value) : compare(input, "=", value);
  });
  return outcomes.length === 1 ? outcomes[0]! : logic("or", outcomes);
}
