import type * as syntax from "../../../../grammar/syntax/expression.js";
import type { Name } from "../../../../grammar/syntax/span.js";
import type { Expression } from "../../../ir/expression.js";
import type { CheckScope } from "../scope.js";

/** The name of a calendar, which is no value and can only be named. */
export function checkCalendarName(node: syntax.Expression, scope: CheckScope): string | undefined {
  if (node.kind === "name") return useCalendar(node.name, scope);
  const hint = 'declare it first: `calendar OFFICE "Asia/Bangkok" { … }`';
  scope.report.error("invalid-argument", node.span, "expected the name of a calendar", hint);
  return undefined;
}

export function useCalendar(name: Name, { catalogue, unit }: CheckScope): string | undefined {
  const entry = catalogue.find(name, "calendar");
  if (entry) unit.uses.set(entry.unit, name.span);
  return entry?.name;
}

/** `2d` is 48 hours, which as working time is about six days: nobody who writes it means that. */
export function reportDaysIn(
  node: syntax.Expression,
  ir: Expression,
  calendar: string,
  scope: CheckScope,
): void {
  const { report } = scope;
  const within = (part: syntax.Expression, lowered: Expression) =>
    reportDaysIn(part, lowered, calendar, scope);
  if (node.kind === "group") {
    within(node.inner, ir);
  } else if (node.kind === "negate" && ir.op === "negate") {
    within(node.of, ir.of);
  } else if (node.kind === "if" && ir.op === "if") {
    within(node.whenTrue, ir.whenTrue);
    within(node.whenFalse, ir.whenFalse);
  } else if (node.kind === "binary" && "left" in ir) {
    // The days in `(etd - 2d) - now` move an instant, and are real days.
    if (ir.op === "arithmetic" && ir.kinds.includes("Instant")) return;
    within(node.left, ir.left);
    within(node.right, ir.right);
  } else if (ir.op === "literal" && /^[\d"].*[dw]/i.test(sourceOf(node, ir.constant, scope))) {
    const hint =
      `write the hours, as in \`16h of ${calendar}\`, or count days with \`addWorkingDays\`: ` +
      `\`instant(addWorkingDays(date(now, zone), 2, ${calendar}), "17:00", zone)\``;
    const message = "working time is counted in hours, since a working day has no fixed length";
    report.error("working-time-in-days", node.span, message, hint);
  }
}

/** The text of a literal, which for a `const` is in its definition. */
function sourceOf(
  node: syntax.Expression,
  constant: string | undefined,
  scope: CheckScope,
): string {
  const definition = constant === undefined ? undefined : scope.catalogue.get(constant)?.node;
  const isWrittenOut =
    definition?.kind === "const" && ["duration", "text"].includes(definition.body.kind);
  return scope.report.sourceOf((isWrittenOut ? definition.body : node).span);
}
