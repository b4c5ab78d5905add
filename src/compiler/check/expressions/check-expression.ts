import type * as syntax from "../../../../grammar/syntax/expression.js";
import type { Expression } from "../../../ir/expression.js";
import { limitName } from "../../../values/limits.js";
import type { Type } from "../../../values/type.js";
import { FAULTY, literal, type CheckScope, type Typed } from "../scope.js";
import { BOOL, extentOf, NULL, UNKNOWN } from "../types.js";
import { checkArithmetic, checkNegation } from "./arithmetic.js";
import { checkCall } from "./calls.js";
import { coerce } from "./coerce.js";
import { checkComparison, checkEquality, checkMembership } from "./comparisons.js";
import { checkCoalesce, checkConditional, checkLogic, checkNot } from "./conditions.js";
import { checkDuration, checkList, checkNumber, checkText } from "./literals.js";
import { checkName } from "./name.js";
import { checkField, checkIndex } from "./paths.js";
import { checkRecord } from "./records.js";
import { checkSpread } from "./spread.js";

/** Parts of a type that was inferred. Without a limit, a few lines could double it many times. */
const LARGEST_TYPE = 2000;

/**
 * Works out an expression's type. `hint` is what the context would like: it settles bare enum
 * members and literals, but the result need not fit it. Each node is checked exactly once.
 */
export function checkExpression(node: syntax.Expression, scope: CheckScope, hint?: Type): Typed {
  let typed = checkByKind(node, scope, hint);
  const { depth, size } = extentOf(typed.type);
  if (depth > scope.limits.valueDepth || size > LARGEST_TYPE) {
    const most =
      size > LARGEST_TYPE
        ? `${LARGEST_TYPE} parts`
        : `${scope.limits.valueDepth} levels (${limitName("valueDepth")})`;
    const message = `the type of this value has more than ${most}`;
    scope.report.error("type-too-large", node.span, message, "declare a `type` for its parts");
    typed = FAULTY;
  }
  scope.unit.faulty ||= typed.type === UNKNOWN;
  return typed;
}

/** Checks an expression that must be of this type, and converts it if need be. */
export function expectType(node: syntax.Expression, type: Type, scope: CheckScope): Expression {
  return coerce(checkExpression(node, scope, type), type, node.span, scope);
}

export function checkCondition(node: syntax.Expression, scope: CheckScope): Typed {
  const typed = checkExpression(node, scope, BOOL);
  return { ...typed, ir: coerce(typed, BOOL, node.span, scope), type: BOOL, paths: undefined };
}

function checkByKind(node: syntax.Expression, scope: CheckScope, hint: Type | undefined): Typed {
  switch (node.kind) {
    case "integer":
    case "decimal":
      return checkNumber(node, scope, hint);
    case "duration":
      return checkDuration(node, scope);
    case "boolean":
      return literal(node.value, BOOL);
    case "null":
      return literal(null, NULL);
    case "text":
      return checkText(node, scope, hint);
    case "list":
      return checkList(node, scope, hint);
    case "record":
      return node.spread
        ? checkSpread(node.spread.base, node.fields, scope, hint)
        : checkRecord(node, scope, hint);
    case "group":
      return { ...checkExpression(node.inner, scope, hint), inChain: undefined };
    case "name":
      return checkName(node.name, scope, hint);
    case "field":
      return checkField(node, scope);
    case "index":
      return checkIndex(node, scope);
    case "call":
      return checkCall(node, scope, hint);
    case "not":
      return checkNot(node.of, scope);
    case "negate":
      return checkNegation(node.of, scope, hint);
    case "if":
      return checkConditional(node, scope, hint);
    case "binary":
      return checkBinary(node, scope, hint);
    case "lambda": {
      const message = "a lambda can only be given to a function on lists, after the list";
      const example = "as in `filter(items, item => item.late)`";
      if (hint !== UNKNOWN) scope.report.error("misplaced-lambda", node.span, message, example);
      return FAULTY;
    }
  }
}

function checkBinary(node: syntax.ExpressionOf<"binary">, scope: CheckScope, hint?: Type): Typed {
  const { operator } = node;
  switch (operator) {
    case "and":
    case "or":
      return checkLogic(operator, node, scope);
    case "??":
      return checkCoalesce(node, scope, hint);
    case "in":
      return checkMembership(node, scope);
    case "==":
    case "!=":
      return checkEquality(node, scope);
    case "<":
    case "<=":
    case ">":
    case ">=":
      return checkComparison(operator, node, scope);
    default:
      return checkArithmetic(operator, node, scope, hint);
  }
}
