import type * as syntax from "../../../../grammar/syntax/expression.js";
import type { Expression } from "../../../ir/expression.js";
import { SCALAR_DECODERS } from "../../../values/decode-scalar.js";
import { DECIMAL_DIGITS, parseDecimal } from "../../../values/decimal.js";
import { withoutNull } from "../../../values/declarations.js";
import { msToDuration } from "../../../values/duration.js";
import { Mismatch } from "../../../values/mismatch.js";
import type { Type } from "../../../values/type.js";
import { FAULTY, literal, type CheckScope, type Typed } from "../scope.js";
import { DECIMAL, DURATION, INSTANT, INT, isOneOf, listOf } from "../types.js";
import { TEXT, TEXT_LITERAL, UNKNOWN } from "../types.js";
import { checkExpression } from "./check-expression.js";
import { checkTogether, unify } from "./together.js";

export function checkNumber(
  { kind, digits, span }: syntax.ExpressionOf<"integer" | "decimal">,
  { report }: CheckScope,
  hint: Type | undefined,
): Typed {
  if (kind === "integer" && Number.isSafeInteger(Number(digits))) {
    return literal(Number(digits), INT);
  }
  if (kind === "integer" && (hint && withoutNull(hint).kind) !== "Decimal") {
    const message = `an Int can be at most ${Number.MAX_SAFE_INTEGER}`;
    report.error("invalid-number", span, message, "to make it a Decimal, add `.0`");
    return FAULTY;
  }
  const decimal = parseDecimal(digits);
  if (decimal !== undefined) return literal(decimal, DECIMAL);
  report.error("invalid-number", span, `a Decimal can have at most ${DECIMAL_DIGITS} digits`);
  return FAULTY;
}

export function checkDuration(
  node: syntax.ExpressionOf<"duration">,
  { report }: CheckScope,
): Typed {
  if (Number.isSafeInteger(node.milliseconds)) {
    return literal(msToDuration(node.milliseconds), DURATION);
  }
  report.error("invalid-number", node.span, "this duration is too long");
  return FAULTY;
}

/** The text of a literal with no interpolation. */
export function plainText(node: syntax.Expression): string | undefined {
  if (node.kind !== "text" || node.parts.length > 1) return undefined;
  const [part = ""] = node.parts;
  return typeof part === "string" ? part : undefined;
}

/** Where either will do, tells whether a text literal is meant as a duration or as an instant. */
export function timeHint(node: syntax.Expression): Type {
  return /^\d/.test(plainText(node) ?? "") ? INSTANT : DURATION;
}

export function checkText(
  node: syntax.ExpressionOf<"text">,
  scope: CheckScope,
  hint?: Type,
): Typed {
  const wanted = withoutNull(hint ?? TEXT_LITERAL);
  // Where `Text` is wanted it must not become a `Code` because one stands beside it.
  const type = wanted.kind === "Text" ? wanted : TEXT_LITERAL;
  const text = plainText(node);
  if (text !== undefined) {
    const isParsed = isOneOf(wanted, ["Code", "Date", "Instant", "Duration"]);
    return decodeText(text, isParsed ? wanted : type, node, scope);
  }
  const parts = node.parts.map((part) =>
    typeof part === "string"
      ? decodeText(part, TEXT, node, scope).ir
      : asText(checkExpression(part, scope, TEXT)),
  );
  return { ir: { op: "template", parts }, type };
}

function decodeText(text: string, type: Type, node: syntax.Expression, scope: CheckScope): Typed {
  try {
    return literal(SCALAR_DECODERS[type.kind as "Text"](text), type);
  } catch (error) {
    if (!(error instanceof Mismatch)) throw error;
    scope.report.error("invalid-literal", node.span, error.message);
    return FAULTY;
  }
}

/** Any value, as it is written into text. */
export function asText({ ir, type }: Typed): Expression {
  return isOneOf(type, ["Text", "Code"]) ? ir : { op: "builtin", name: "text", args: [ir], type };
}

export function checkList(
  node: syntax.ExpressionOf<"list">,
  scope: CheckScope,
  hint?: Type,
): Typed {
  const itemHint = itemOf(hint);
  const items = checkTogether(node.items, scope, itemHint);
  const { type, values } = unify(items, "the items of a list", scope, itemHint);
  return { ir: { op: "list", items: values }, type: listOf(type) };
}

/** The hint for an item, given that for its list. */
export function itemOf(hint: Type | undefined): Type | undefined {
  const list = hint && withoutNull(hint);
  if (list === UNKNOWN) return list;
  return list?.kind === "list" ? list.item : undefined;
}
