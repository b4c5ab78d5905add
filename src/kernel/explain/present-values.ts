import { describeExpression } from "../../ir/describe-expression.js";
import type { Expression } from "../../ir/expression.js";
import { EvaluationError } from "../../rules/evaluation-error.js";
import { cleanText } from "../../values/text.js";
import type { Value } from "../../values/value.js";
import { type CaseScope, withoutTrace } from "../transition/scope.js";
import type { Transition } from "../transition/transition.js";

export interface PresentValues {
  /** An expression's value as things stand. Undefined if it has none, or the reader may not know it. */
  (expression: Expression): Value | undefined;
  /** If not, even its source is kept from the reader. */
  readonly mayKnow: (expression: Expression) => boolean;
}

const LONGEST_VALUE = 120;

/** It leaves nothing in the audit. */
export function presentValues(
  t: Transition,
  scope: CaseScope,
  mayKnow: (expression: Expression) => boolean = () => true,
): PresentValues {
  const valueOf = (expression: Expression) => {
    if (!mayKnow(expression)) return undefined;
    const value = withoutTrace(t, () => scope.evaluate(expression));
    return value instanceof EvaluationError ? undefined : value;
  };
  return Object.assign(valueOf, { mayKnow });
}

/** As people say it: `count(containers)`, and `amount` for the field of the message in hand. */
export function nameOf(expression: Expression, message = "it"): string {
  const text = describeExpression(expression).replace(/(?<![\w."])case\./g, "");
  return cleanText(text.replaceAll(new RegExp(`(?<![\\w."])${message}\\.`, "g"), ""), 200);
}

/** A `Decimal` is stored as text, so only `isNumber` tells it from a code that is all digits. */
export function wordsFor(value: Value, isNumber = typeof value === "number"): string {
  if (value === null) return "not set";
  const text = typeof value === "string" ? value : JSON.stringify(value);
  if (isNumber) return text.replace(/\d+/, (whole) => whole.replace(/\B(?=(\d{3})+$)/g, ","));
  const needsQuotes = typeof value === "string" && !/^\S+$/.test(text);
  return cleanText(needsQuotes ? JSON.stringify(text) : text, LONGEST_VALUE);
}
