import type * as syntax from "../../../../grammar/syntax/expression.js";
import type { Span } from "../../../../grammar/syntax/span.js";
import { withoutNull } from "../../../values/declarations.js";
import { describeType } from "../../../values/describe-type.js";
import type { Type } from "../../../values/type.js";
import { commonType } from "../fit.js";
import { literal, type CheckScope, type Typed } from "../scope.js";
import { BOOL, isOneOf, listOf, ORDERED, UNKNOWN } from "../types.js";
import { checkExpression } from "./check-expression.js";
import { coerce, required, requireItems } from "./coerce.js";
import { negated } from "./conditions.js";
import { itemOf } from "./literals.js";
import { checkPair, needsHint } from "./together.js";

type Binary = syntax.ExpressionOf<"binary">;

export function checkEquality(node: Binary, scope: CheckScope): Typed {
  const [left, right] = checkPair(node, scope);
  const type = comparedAs(left.type, right.type, node.span, scope);
  const tested = node.right.kind === "null" ? left : node.left.kind === "null" ? right : undefined;
  const equal: Typed = {
    ir: {
      op: "equal",
      left: coerce(left, type, left.span, scope, true),
      right: coerce(right, type, right.span, scope, true),
    },
    type: BOOL,
    whenFalse: tested?.paths,
  };
  return node.operator === "==" ? equal : negated(equal);
}

export function checkMembership(node: Binary, scope: CheckScope): Typed {
  const early = needsHint(node.left, scope) ? undefined : checkExpression(node.left, scope);
  const list = checkExpression(node.right, scope, early && listOf(early.type));
  const value = early ?? checkExpression(node.left, scope, itemOf(list.type));
  const item = requireItems(list, node.right.span, scope);
  const type = comparedAs(value.type, item, node.span, scope);
  const items = { ir: list.ir, type: listOf(item) };
  const left = coerce(value, type, node.left.span, scope, true);
  const right = coerce(items, listOf(type), node.right.span, scope, true);
  return { ir: { op: "in", left, right }, type: BOOL };
}

function comparedAs(left: Type, right: Type, span: Span, { catalogue, report }: CheckScope): Type {
  const type = commonType(left, right, { catalogue, comparing: true });
  if (type) return type;
  const message = `${describeType(left)} cannot be compared with ${describeType(right)}`;
  const kinds = [withoutNull(left).kind, withoutNull(right).kind];
  const isQuoted = kinds.includes("enum") && kinds.includes("Text");
  report.error(
    "type-mismatch",
    span,
    message,
    isQuoted ? "write an enum's member without quotes" : undefined,
  );
  return UNKNOWN;
}

export function checkComparison(
  operator: "<" | "<=" | ">" | ">=",
  node: Binary,
  scope: CheckScope,
): Typed {
  const [first, second] = checkPair(node, scope);
  const [firstType, secondType] = [withoutNull(first.type), withoutNull(second.type)];
  const type = commonType(firstType, secondType, scope);
  if (type?.kind === "never") return literal(false, BOOL);
  if (!type || !isOneOf(type, ORDERED)) {
    const sides = `${describeType(first.type)} and ${describeType(second.type)}`;
    const isChained = node.left.kind === "binary" && firstType.kind === "Bool";
    const hint = isChained ? "join two comparisons with `and`" : undefined;
    scope.report.error("type-mismatch", node.span, `\`${operator}\` cannot order ${sides}`, hint);
    return literal(false, BOOL);
  }
  const left = coerce(required(first, first.span, scope), type, first.span, scope);
  const right = coerce(required(second, second.span, scope), type, second.span, scope);
  return { ir: { op: "compare", operator, kind: type.kind, left, right }, type: BOOL };
}
