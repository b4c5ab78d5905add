import type * as syntax from "../../../../grammar/syntax/expression.js";
import type { Expression } from "../../../ir/expression.js";
import { withoutNull } from "../../../values/declarations.js";
import type { Type } from "../../../values/type.js";
import type { CheckScope, Typed } from "../scope.js";
import { BOOL } from "../types.js";
import { checkCondition, checkExpression } from "./check-expression.js";
import { checkTogether, hintBeside, unify } from "./together.js";

export function checkNot(node: syntax.Expression, scope: CheckScope): Typed {
  return negated(checkCondition(node, scope));
}

export function negated({ ir, whenTrue, whenFalse }: Typed): Typed {
  return { ir: { op: "not", of: ir }, type: BOOL, whenTrue: whenFalse, whenFalse: whenTrue };
}

export function checkLogic(
  op: "and" | "or",
  node: syntax.ExpressionOf<"binary">,
  scope: CheckScope,
): Typed {
  // The right side is evaluated only if the left one `goesOn`, and the whole may stop at either.
  const [goesOn, stops] =
    op === "and" ? (["whenTrue", "whenFalse"] as const) : (["whenFalse", "whenTrue"] as const);
  const left = checkCondition(node.left, scope);
  const [right] = scope.known.explore(left[goesOn], () => checkCondition(node.right, scope));
  const atRight = new Set([...(left[goesOn] ?? []), ...(right[stops] ?? [])]);
  return {
    ir: { op, left: left.ir, right: right.ir },
    type: BOOL,
    [goesOn]: [...(left[goesOn] ?? []), ...(right[goesOn] ?? [])],
    [stops]: left[stops]?.filter((path) => atRight.has(path)),
  };
}

export function checkConditional(
  node: syntax.ExpressionOf<"if">,
  scope: CheckScope,
  hint?: Type,
): Typed {
  const condition = checkCondition(node.condition, scope);
  const arms = checkTogether([node.whenTrue, node.whenFalse], scope, hint, (arm, wanted, index) => {
    const given = index === 0 ? condition.whenTrue : condition.whenFalse;
    return scope.known.explore(given, () => checkExpression(arm, scope, wanted))[0];
  });
  const { type, values } = unify(arms, "`then` and `else`", scope, hint);
  const [whenTrue, whenFalse] = values as [Expression, Expression];
  return { ir: { op: "if", condition: condition.ir, whenTrue, whenFalse }, type };
}

export function checkCoalesce(
  node: syntax.ExpressionOf<"binary">,
  scope: CheckScope,
  hint?: Type,
): Typed {
  const first = checkExpression(node.left, scope, hint);
  const present = withoutNull(first.type);
  const second = checkExpression(node.right, scope, hintBeside(present, hint, scope));
  // A conversion keeps null, so the left side may be converted as if it had a value.
  const sides = [
    { ir: first.ir, type: present, span: node.left.span },
    { ...second, span: node.right.span },
  ];
  const { type, values } = unify(sides, "the two sides of `??`", scope, hint);
  const [left, right] = values as [Expression, Expression];
  return { ir: { op: "coalesce", left, right }, type };
}
