import type * as syntax from "../../../../grammar/syntax/expression.js";
import type { Span } from "../../../../grammar/syntax/span.js";
import type { Expression } from "../../../ir/expression.js";
import { withoutNull } from "../../../values/declarations.js";
import { describeType } from "../../../values/describe-type.js";
import type { Type } from "../../../values/type.js";
import { FAULTY, literal, type CheckScope, type Typed } from "../scope.js";
import { DECIMAL, DURATION, INSTANT, INT, isOneOf, NUMBERS, SUMMABLE, UNKNOWN } from "../types.js";
import { checkExpression } from "./check-expression.js";
import { coerce, required, requireKind } from "./coerce.js";
import { timeHint } from "./literals.js";
import { type Checked, checkPair, unify } from "./together.js";

const TIME_RESULTS = new Map([
  ["Instant + Duration", INSTANT],
  ["Duration + Instant", INSTANT],
  ["Instant - Duration", INSTANT],
  ["Instant - Instant", DURATION],
  ["Duration + Duration", DURATION],
  ["Duration - Duration", DURATION],
  ["Duration * Int", DURATION],
  ["Int * Duration", DURATION],
  ["Duration / Duration", DECIMAL],
]);

export function checkArithmetic(
  operator: syntax.Arithmetic,
  node: syntax.ExpressionOf<"binary">,
  scope: CheckScope,
  hint: Type | undefined,
): Typed {
  if (node.right.kind !== "text")
    return combine(operator, checkPair(node, scope, hint), node.span, scope);
  // Beside an instant, a text may be a duration just as well as another instant.
  const left = checkExpression(node.left, scope);
  const isTime = isOneOf(withoutNull(left.type), ["Instant", "Duration"]);
  const right = checkExpression(node.right, scope, isTime ? timeHint(node.right) : undefined);
  const sides: [Checked, Checked] = [
    { ...left, span: node.left.span },
    { ...right, span: node.right.span },
  ];
  return combine(operator, sides, node.span, scope);
}

export function combine(
  operator: syntax.Arithmetic,
  sides: readonly [Checked, Checked],
  span: Span,
  scope: CheckScope,
): Typed {
  const [first, second] = [withoutNull(sides[0].type), withoutNull(sides[1].type)];
  if (first === UNKNOWN || second === UNKNOWN) return FAULTY;
  const unreachable = sides.find((side) => side.type.kind === "never");
  if (unreachable) return unreachable;
  const present = () =>
    sides.map((side) => ({ ...required(side, side.span, scope), span: side.span }));

  if (operator === "+" && first.kind === "list" && second.kind === "list") {
    const { type, values } = unify(present(), "the lists joined by `+`", scope);
    const [left, right] = values as [Expression, Expression];
    return { ir: { op: "concat", left, right }, type };
  }
  const isNumeric = isOneOf(first, NUMBERS) && isOneOf(second, NUMBERS);
  const isWhole = first.kind === "Int" && second.kind === "Int" && operator !== "/";
  const type = isNumeric
    ? isWhole
      ? INT
      : DECIMAL
    : TIME_RESULTS.get(`${first.kind} ${operator} ${second.kind}`);
  const [leftType, rightType] = isNumeric && type ? [type, type] : [first, second];
  if (type && isOneOf(leftType, OPERANDS) && isOneOf(rightType, OPERANDS)) {
    const instant = type === INSTANT ? sides[first.kind === "Instant" ? 0 : 1] : undefined;
    const [left, right] = sides.map((side, index) => {
      if (side === instant) return side.ir;
      const operand = required(side, side.span, scope);
      return coerce(operand, index === 0 ? leftType : rightType, side.span, scope);
    }) as [Expression, Expression];
    const kinds = [leftType.kind, rightType.kind] as const;
    const ir = { op: "arithmetic", operator, kinds, left, right } as const;
    if (instant?.type.kind !== "optional") return { ir, type };
    return { ir: { ...ir, optional: true }, type: instant.type };
  }
  const found = `${describeType(sides[0].type)} and ${describeType(sides[1].type)}`;
  const message = `\`${operator}\` cannot be used on ${found}`;
  scope.report.error(
    "type-mismatch",
    span,
    message,
    adviceFor(operator, [first.kind, second.kind]),
  );
  return FAULTY;
}

const OPERANDS = [...SUMMABLE, "Instant"] as const;

function adviceFor(operator: syntax.Arithmetic, kinds: Type["kind"][]): string | undefined {
  if (kinds.includes("Date")) return adviceOnDates(operator, kinds);
  if (operator !== "+") return undefined;
  if (kinds.includes("list"))
    return "to add one item to a list, put it in brackets: `list + [item]`";
  const isText = kinds.includes("Text") || kinds.includes("Code");
  return isText ? 'join text by interpolation: "${first}${second}"' : undefined;
}

/** A way through an instant would be a day out whenever the clocks change in between. */
function adviceOnDates(operator: syntax.Arithmetic, kinds: Type["kind"][]): string | undefined {
  if (operator !== "+" && operator !== "-") return undefined;
  if (kinds.includes("Instant")) return "take the instant's date first: `date(instant, zone)`";
  if (kinds.every((kind) => kind === "Date")) return "count the days with `daysBetween(from, to)`";
  const sign = operator === "-" ? "-" : "";
  return `move a date with \`addDays(date, ${sign}30)\` or \`addMonths(date, ${sign}1)\``;
}

export function checkNegation(node: syntax.Expression, scope: CheckScope, hint?: Type): Typed {
  const of = requireKind(checkExpression(node, scope, hint), SUMMABLE, node.span, scope);
  if (!isOneOf(of.type, SUMMABLE)) return of;
  // A negative literal is a constant, which a decision's cell needs no evaluation to see.
  const value = of.ir.op === "literal" ? of.ir.value : null;
  if (typeof value === "number") return literal(0 - value, INT);
  if (typeof value === "string" && node.kind === "decimal" && value !== "0") {
    return literal(`-${value}`, DECIMAL);
  }
  return { ir: { op: "negate", of: of.ir, kind: of.type.kind }, type: of.type };
}
