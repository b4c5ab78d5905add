import type * as syntax from "../../../../grammar/syntax/expression.js";
import type { Moment as WrittenMoment } from "../../../../grammar/syntax/statement.js";
import type { Expression } from "../../../ir/expression.js";
import type { Moment } from "../../../ir/node.js";
import { withoutNull } from "../../../values/declarations.js";
import { reportDaysIn, useCalendar } from "../expressions/calendars.js";
import { checkExpression, expectType } from "../expressions/check-expression.js";
import { coerce, required, requireKind } from "../expressions/coerce.js";
import { asText, timeHint } from "../expressions/literals.js";
import type { CheckScope } from "../scope.js";
import { DURATION, EVIDENCE, INT, listOf, optionalOf } from "../types.js";

/** Only a `remind` or a `due` may do without a time. */
export function checkMoment(
  { at: node, calendar }: WrittenMoment,
  scope: CheckScope,
  mayBeNull = false,
): Moment {
  if (calendar) {
    const value = expectType(node, DURATION, scope);
    reportDaysIn(node, value, calendar.text, scope);
    useCalendar(calendar, scope);
    return { kind: "Duration", value, calendar: calendar.text };
  }
  const typed = checkExpression(node, scope, timeHint(node));
  const kind = withoutNull(typed.type).kind === "Instant" ? "Instant" : "Duration";
  const isOptionalInstant = kind === "Instant" && typed.type.kind === "optional";
  if (isOptionalInstant && mayBeNull) return { kind, value: typed.ir, optional: true };
  const hint = "a deadline needs a time: give a fallback, as in `(case.etd ?? planned) - 3d`";
  const present = isOptionalInstant ? required(typed, node.span, scope, hint) : typed;
  return { kind, value: requireKind(present, ["Duration", "Instant"], node.span, scope).ir };
}

/** A quorum, a limit or a number of rounds. */
export function checkCount(node: syntax.Expression, word: string, scope: CheckScope): Expression {
  const count = expectType(node, INT, scope);
  if ((constantCount(count) ?? 1) < 1) {
    scope.report.error("invalid-clause", node.span, `\`${word}\` must be 1 or more`);
  }
  return count;
}

export function constantCount(count: Expression): number | undefined {
  return count.op === "literal" && typeof count.value === "number" ? count.value : undefined;
}

/** An `each`'s key or an idempotency key: any value that is surely there, as text. */
export function checkKey(node: syntax.Expression | undefined, scope: CheckScope) {
  return node && asText(required(checkExpression(node, scope), node.span, scope));
}

/** One piece of evidence or a list, either of which may be missing, as a list. */
export function checkEvidence(node: syntax.Expression, scope: CheckScope): Expression {
  const typed = checkExpression(node, scope);
  const none: Expression = { op: "list", items: [] };
  const isOptional = typed.type.kind === "optional";
  if (withoutNull(typed.type).kind !== "Evidence") {
    const list = listOf(EVIDENCE);
    const left = coerce(typed, isOptional ? optionalOf(list) : list, node.span, scope);
    return isOptional ? { op: "coalesce", left, right: none } : left;
  }
  const one: Expression = { op: "list", items: [typed.ir] };
  const isMissing: Expression = {
    op: "equal",
    left: typed.ir,
    right: { op: "literal", value: null },
  };
  return isOptional ? { op: "if", condition: isMissing, whenTrue: none, whenFalse: one } : one;
}
