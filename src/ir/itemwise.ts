import type { Expression } from "./expression.js";
import { factsIn } from "./references.js";

/**
 * The fact that an expression takes item by item, if it reads no other: what it gives for a list is
 * then what it gives for each item, taken together. `map(case.boxes, b => b.number)` is one such.
 */
export function factReadItemwise(expression: Expression): string | undefined {
  if (!known.has(expression)) known.set(expression, findFact(expression));
  return known.get(expression);
}

const known = new WeakMap<Expression, string | undefined>();

function findFact(expression: Expression): string | undefined {
  if (expression.op === "fact") return expression.name;
  if (expression.op === "convert") return findFact(expression.of);
  if (expression.op !== "builtin") return undefined;
  const { name, args, lambda } = expression;
  const isItemwise =
    name === "distinct" ? !lambda : name === "map" || name === "filter" || name === "flatten";
  return isItemwise && factsIn(lambda ?? []).length === 0 ? findFact(args[0]!) : undefined;
}
